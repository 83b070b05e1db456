// Runs tail-resumptive handlers without capturing.
//
// Note [Tail resumption]
// ~~~~~~~~~~~~~~~~~~~~~~
// If the prompt exists, with no barrier or mask frame above it, code that makes no call cannot
// observe whether the capture has happened. So after a test for that condition, the capture is
// delayed while the handler only allocates, branches and runs inline operations. If the handler
// then resumes `k` under the same prompt, the capture and the resume cancel. At any other step the
// capture happens, or an abort if the rest of the handler does not use `k`.
//
// Evaluating a thunk may make any call, so the capture is delayed past an evaluation only if the
// variable is found to be evaluated.

#include "stg/optimise/passes.h"

enum { MAX_HANDLER_SIZE = 160, MAX_EVALUATIONS = 4 };

typedef struct Handler {
  RpModule *module;
  const RpExpr *capture;
  RpVar *k;
  bool resumes_in_place;
} Handler;

// The tag or the answer type, which is 0 for shift#.
static RpAtoms get_prompt_operand(RpModule *module, const RpExpr *capture) {
  return capture->args.count ? capture->args : rp_wrap_atom(module, (RpAtom){.kind = RP_ATOM_WORD});
}

static void turn_into_abort(RpModule *module, RpExpr *capture) {
  capture->args = get_prompt_operand(module, capture);
  capture->primop = rp_get_primop(rp_has_trait(capture, RP_TRAIT_SHIFTS) ? RP_PRIM_abort_to_reset
                                                                         : RP_PRIM_abort);
  capture->vars.count = 0;
}

// Returns a copy of the capture with `rest` as its handler.
static RpExpr *make_capture(const Handler *handler, const RpExpr *rest) {
  RpExpr capture = *handler->capture;
  capture.body = (RpExpr *)rest;
  if (!rp_uses_var(rest, handler->k))
    turn_into_abort(handler->module, &capture);
  return rp_clone(handler->module, &capture);
}

// If `expr` exactly reinstates what the capture removed, returns the code that runs next; otherwise
// NULL.
static RpExpr *find_resumed_code(const Handler *handler, RpExpr *expr) {
  if (!rp_has_trait(handler->capture, RP_TRAIT_SHIFTS)) {
    if (!rp_has_trait(expr, RP_TRAIT_PROMPTS) ||
        !rp_contains_var(expr->args, handler->capture->args.items[0].var))
      return nullptr;
    expr = expr->body;
  }
  return rp_has_trait(expr, RP_TRAIT_RESUMES) && rp_contains_var(expr->args, handler->k) &&
                 !rp_uses_var(expr->body, handler->k)
             ? expr->body
             : nullptr;
}

// Whether the first step is an allocation, or an operation that does not depend on the stack.
static bool is_stack_independent(const RpExpr *expr) {
  // This binds the arguments of an inlined jump, which are already evaluated where required.
  if (expr->kind == RP_EXPR_BIND && expr->bound->kind == RP_EXPR_RETURN)
    return true;
  if (expr->kind != RP_EXPR_BIND || !rp_is_inline_operation(expr->bound))
    return expr->kind == RP_EXPR_LET;
  // An allocation of variable size may raise HeapOverflow.
  const RpPrimop *primop = rp_get_applied_primop(expr->bound);
  return !primop || (primop->style != RP_STYLE_SIZED && primop->trait != RP_TRAIT_READS_STACK);
}

static bool can_precede_capture(const Handler *handler, const RpExpr *expr) {
  if (expr->kind == RP_EXPR_SWITCH)
    return rp_get_var(expr->head) != handler->k;
  RpExpr step = *expr;
  step.body = nullptr;
  return is_stack_independent(expr) && !rp_uses_var(&step, handler->k);
}

static RpExpr *delay_capture(Handler *handler, RpExpr *expr, unsigned evaluation_count) {
  // The resumption value is often allocated under the prompt, so that step moves before the prompt.
  if (rp_has_trait(expr, RP_TRAIT_PROMPTS) && is_stack_independent(expr->body)) {
    RpExpr *prompt = expr;
    expr = prompt->body;
    prompt->body = expr->body;
    expr->body = prompt;
  }
  RpExpr *rest = find_resumed_code(handler, expr);
  if (rest) {
    handler->resumes_in_place = true;
    return rest;
  }
  bool evaluates = expr->kind == RP_EXPR_BIND && expr->bound->kind == RP_EXPR_EVAL &&
                   evaluation_count < MAX_EVALUATIONS;
  if (!rp_uses_var(expr, handler->k) || (!evaluates && !can_precede_capture(handler, expr)))
    return make_capture(handler, expr);
  RpExpr *slow_path = evaluates ? make_capture(handler, expr) : nullptr;
  for (uint32_t i = 0; expr->kind == RP_EXPR_SWITCH && i < expr->alternatives.count; i++) {
    RpExpr **body = &expr->alternatives.items[i].body;
    *body = delay_capture(handler, *body, evaluation_count);
  }
  if (expr->body)
    expr->body = delay_capture(handler, expr->body, evaluation_count + evaluates);
  if (!evaluates)
    return expr;
  expr->bound->kind = RP_EXPR_PRIMOP;
  expr->bound->primop = rp_get_primop(RP_PRIM_as_evaluated);
  expr->bound->args = rp_wrap_atom(handler->module, expr->bound->head);
  return rp_make_test(handler->module, expr->position, RP_PRIM_is_evaluated, expr->bound->args,
                      expr, slow_path);
}

typedef struct Expander {
  RpModule *module;
  GHashTable *dropped; // the join points that are no longer defined
  uint32_t size;       // of the copies so far
} Expander;

// Inlines each join point at its jumps, so that each path can capture at its own step.
static void expand_joins(RpExpr **slot, void *context) {
  Expander *expander = context;
  RpExpr *expr = *slot;
  const RpBinding *join = expr->kind == RP_EXPR_JUMP ? expr->head.var->binding : nullptr;
  if (expander->size > MAX_HANDLER_SIZE)
    return;
  if (expr->kind == RP_EXPR_JOIN && !expr->recursive) {
    g_hash_table_add(expander->dropped, expr->bindings.items[0]);
    *slot = expr->body;
  } else if (join && g_hash_table_contains(expander->dropped, join)) {
    *slot = rp_inline_call(expander->module, join, expr);
    expander->size += rp_measure_expr(join->body, MAX_HANDLER_SIZE);
  }
  if (*slot != expr)
    expand_joins(slot, context);
  else if (expr->kind == RP_EXPR_SWITCH || expr->kind == RP_EXPR_JOIN)
    rp_visit_children(expr, expand_joins, context);
  else if (expr->kind == RP_EXPR_LET || expr->kind == RP_EXPR_BIND)
    expand_joins(&expr->body, context);
}

static void optimise_captures(RpExpr **slot, void *context) {
  RpOptimiser *optimiser = context;
  RpExpr *capture = *slot;
  rp_visit_children(capture, optimise_captures, context);
  if (!rp_has_trait(capture, RP_TRAIT_SHIFTS) &&
      !(rp_is_primop(capture, RP_PRIM_control0) && rp_get_var(capture->args.items[0])))
    return;
  if (!rp_uses_var(capture->body, capture->vars.items[0])) {
    turn_into_abort(optimiser->module, capture);
    return;
  }
  if (!rp_is_small(capture->body, MAX_HANDLER_SIZE))
    return;
  RpExpr *copy = rp_clone(optimiser->module, capture);
  Expander expander = {optimiser->module, rp_arena_map_new(optimiser->scratch), 0};
  expand_joins(&copy->body, &expander);
  if (expander.size > MAX_HANDLER_SIZE)
    return;
  Handler handler = {optimiser->module, copy, copy->vars.items[0], false};
  RpExpr *in_place = delay_capture(&handler, copy->body, 0);
  if (!handler.resumes_in_place)
    return;
  *slot = rp_make_test(optimiser->module, capture->position,
                       rp_has_trait(capture, RP_TRAIT_SHIFTS) ? RP_PRIM_reset_is_open
                                                              : RP_PRIM_prompt_is_open,
                       get_prompt_operand(optimiser->module, capture), in_place, capture);
  optimiser->changes |= RP_OPT_TAIL_RESUME;
}

void rp_optimise_handlers(RpOptimiser *optimiser) {
  rp_visit_top_level(optimiser->module, optimise_captures, optimiser);
}
