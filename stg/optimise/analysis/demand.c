#include "stg/optimise/analysis/demand.h"

enum { FUEL = 400, MAX_ROUNDS = 24 };

static bool spend_fuel(RpDemands *demands) {
  if (!demands->fuel)
    return false;
  demands->fuel--;
  return true;
}

// The effect of the node itself, without its subexpressions.
static RpEffect get_step_effect(const RpDemands *demands, const RpExpr *step) {
  if (step->kind == RP_EXPR_CALL)
    return rp_get_callee(step) && step->head.var->id < demands->var_count
               ? demands->effects[step->head.var->id]
               : RP_ANY_EFFECT;
  if (step->kind == RP_EXPR_PRIMOP && step->primop->style != RP_STYLE_PURE)
    return step->primop->trait == RP_TRAIT_RAISES ? RP_MAY_RAISE : RP_ANY_EFFECT;
  return step->kind == RP_EXPR_FOREIGN || step->kind == RP_EXPR_CONTROL ? RP_ANY_EFFECT
                                                                        : RP_NO_EFFECT;
}

typedef struct Effects {
  RpDemands *demands;
  RpEffect worst;
} Effects;

static void add_effects(RpExpr **slot, void *context) {
  Effects *effects = context;
  RpEffect effect =
      spend_fuel(effects->demands) ? get_step_effect(effects->demands, *slot) : RP_ANY_EFFECT;
  effects->worst = MAX(effects->worst, effect);
  if (effects->worst == RP_ANY_EFFECT)
    return;
  if ((*slot)->kind == RP_EXPR_LET)
    add_effects(&(*slot)->body, context);
  else
    rp_visit_children(*slot, add_effects, context);
}

RpEffect rp_get_effect(RpDemands *demands, const RpExpr *expr) {
  Effects effects = {demands, RP_NO_EFFECT};
  demands->fuel = FUEL;
  add_effects((RpExpr **)&expr, &effects);
  return effects.worst;
}

typedef struct Results {
  const RpDemands *demands;
  bool may_be_thunk;
} Results;

static void add_result(RpExpr **slot, void *context) {
  Results *results = context;
  const RpExpr *tail = *slot;
  if (tail->kind == RP_EXPR_RETURN)
    results->may_be_thunk |=
        tail->args.count != 1 || rp_get_rep(tail->args.items[0]) != RP_REP_EVALUATED;
  else if (rp_get_callee(tail) && tail->head.var->id < results->demands->var_count)
    results->may_be_thunk |= results->demands->returns_thunk[tail->head.var->id];
  else
    results->may_be_thunk |= tail->kind != RP_EXPR_EVAL && !rp_never_returns(tail);
}

bool rp_may_return_thunk(const RpDemands *demands, RpExpr *expr) {
  Results results = {demands, false};
  rp_visit_tails(&expr, add_result, &results);
  return results.may_be_thunk;
}

// ---- Bounded steps: Note [Order of evaluation]

static bool is_bounded(RpDemands *demands, const RpExpr *expr);

// Whether a caller evaluates the first parameter before the second.
static bool precedes(const RpDemands *demands, const RpVar *first, const RpVar *second) {
  if (MAX(first->id, second->id) >= demands->var_count)
    return false;
  RpParameter a = demands->parameters[first->id];
  RpParameter b = demands->parameters[second->id];
  return a.owner && a.owner == b.owner && !demands->lazy[first->id] && a.rank < b.rank;
}

static bool is_bounded_evaluation(RpDemands *demands, RpAtom atom) {
  if (rp_get_rep(atom) != RP_REP_POINTER || atom.var->module)
    return true;
  return atom.var->binding ? is_bounded(demands, atom.var->binding->body)
                           : precedes(demands, atom.var, demands->target);
}

static bool is_failure(const RpExpr *expr) {
  return rp_never_returns(expr) ||
         (expr->kind == RP_EXPR_SWITCH && !expr->alternatives.count && !expr->body);
}

static bool has_pointer_argument(const RpExpr *call) {
  RP_FOR_EACH(argument, call->args) {
    if (rp_rep_is_pointer(rp_get_rep(argument)))
      return true;
  }
  return false;
}

static bool is_bounded(RpDemands *demands, const RpExpr *expr) {
  if (!spend_fuel(demands))
    return false;
  switch (expr->kind) {
  case RP_EXPR_EVAL:
    return is_bounded_evaluation(demands, expr->head);
  case RP_EXPR_CALL:
    demands->found_call = true;
    return rp_get_callee(expr) && expr->head.var->module && !has_pointer_argument(expr);
  case RP_EXPR_BIND:
    if (!is_failure(expr->body) && !is_bounded(demands, expr->bound))
      return false;
    break;
  case RP_EXPR_JOIN:
    if (expr->recursive || !is_bounded(demands, expr->bindings.items[0]->body))
      return false;
    break;
  case RP_EXPR_SWITCH:
    RP_FOR_EACH(alternative, expr->alternatives) {
      if (!is_bounded(demands, alternative.body))
        return false;
    }
    break;
  case RP_EXPR_PRIMOP:
  case RP_EXPR_FOREIGN:
  case RP_EXPR_CONTROL:
    return rp_is_inline_operation(expr) || rp_never_returns(expr);
  default:
    break;
  }
  return !expr->body || is_bounded(demands, expr->body);
}

// ---- Whether the target is demanded

static bool expr_demands(RpDemands *demands, const RpExpr *expr, bool is_tail);

// A thunk that was evaluated earlier has already evaluated the target.
static bool atom_demands(RpDemands *demands, RpAtom atom, bool is_tail) {
  if (rp_get_var(atom) == demands->target)
    return !is_tail || demands->counts_tail_evaluation;
  const RpBinding *thunk = rp_get_binding(atom, RP_BINDING_THUNK);
  return thunk && !atom.var->module && expr_demands(demands, thunk->body, is_tail);
}

// `callee` is a local function or a join point. A back edge of a loop is assumed to demand the
// target.
static bool body_demands(RpDemands *demands, RpBinding *callee, bool is_tail) {
  RP_FOR_EACH(param, callee->params) {
    if (param == demands->target || (param->rep == RP_REP_VOID && callee->kind != RP_BINDING_JOIN))
      return false;
  }
  if (g_ptr_array_find(demands->open, callee, nullptr))
    return true;
  g_ptr_array_add(demands->open, callee);
  bool demanded = expr_demands(demands, callee->body, is_tail);
  g_ptr_array_set_size(demands->open, (gint)demands->open->len - 1);
  return demanded;
}

static bool follows_bounded_arguments(RpDemands *demands, const RpExpr *call, const RpVar *param) {
  RpVars params = rp_get_target(call)->params;
  for (uint32_t i = 0; !demands->any_order && i < params.count; i++)
    if (precedes(demands, params.items[i], param) &&
        !is_bounded_evaluation(demands, call->args.items[i]))
      return false;
  return true;
}

static bool call_demands(RpDemands *demands, const RpExpr *call, bool is_tail) {
  RpBinding *callee = rp_get_target(call);
  if (!callee)
    return atom_demands(demands, call->head, false);
  for (uint32_t i = 0; i < callee->params.count; i++) {
    const RpVar *param = callee->params.items[i];
    if (!demands->lazy[param->id] && atom_demands(demands, call->args.items[i], false) &&
        follows_bounded_arguments(demands, call, param))
      return true;
  }
  return !callee->var->module && body_demands(demands, callee, is_tail);
}

static bool switch_demands(RpDemands *demands, const RpExpr *expr, bool is_tail) {
  RP_FOR_EACH(alternative, expr->alternatives) {
    if (!expr_demands(demands, alternative.body, is_tail))
      return false;
  }
  return !expr->body || expr_demands(demands, expr->body, is_tail);
}

static bool can_move_before(RpDemands *demands, const RpExpr *bind) {
  return get_step_effect(demands, bind->bound) == RP_NO_EFFECT &&
         (demands->any_order || is_failure(bind->body) || is_bounded(demands, bind->bound));
}

static bool expr_demands(RpDemands *demands, const RpExpr *expr, bool is_tail) {
  if (!spend_fuel(demands))
    return false;
  switch (expr->kind) {
  case RP_EXPR_LET:
    // In a later iteration of a loop, the variable names another thunk.
    return expr->bindings.items[0]->var != demands->target &&
           expr_demands(demands, expr->body, is_tail);
  case RP_EXPR_JOIN:
    return expr_demands(demands, expr->body, is_tail);
  case RP_EXPR_BIND:
    return expr_demands(demands, expr->bound, false) ||
           (can_move_before(demands, expr) && expr_demands(demands, expr->body, is_tail));
  case RP_EXPR_SWITCH:
    return switch_demands(demands, expr, is_tail);
  case RP_EXPR_EVAL:
    return atom_demands(demands, expr->head, is_tail);
  case RP_EXPR_CALL:
  case RP_EXPR_JUMP:
    return call_demands(demands, expr, is_tail);
  default:
    return false;
  }
}

bool rp_is_demanded(RpDemands *demands, const RpExpr *expr, const RpVar *var) {
  demands->target = var;
  demands->fuel = FUEL;
  demands->found_call = false;
  demands->any_order = var->binding ? is_bounded(demands, var->binding->body)
                                    : demands->parameters[var->id].accumulates;
  demands->counts_tail_evaluation = demands->any_order && !demands->found_call;
  demands->fuel = FUEL;
  return expr_demands(demands, expr, true);
}

// ---- The fixed point

// Returns whether a property has been removed. An action (with a void parameter) is opaque.
static bool refine_function(RpDemands *demands, const RpBinding *function, bool is_opaque) {
  RP_FOR_EACH(param, function->params) {
    is_opaque |= param->rep == RP_REP_VOID;
  }
  RpEffect *effect = &demands->effects[function->var->id];
  RpEffect before = *effect;
  if (before != RP_ANY_EFFECT && function->kind == RP_BINDING_FUNCTION)
    *effect = is_opaque ? RP_ANY_EFFECT : rp_get_effect(demands, function->body);
  bool changed = *effect != before;
  bool *returns_thunk = &demands->returns_thunk[function->var->id];
  if (!*returns_thunk && function->kind == RP_BINDING_FUNCTION &&
      (*effect == RP_ANY_EFFECT || rp_may_return_thunk(demands, function->body)))
    *returns_thunk = changed = true;
  RP_FOR_EACH(param, function->params) {
    if (param->rep == RP_REP_POINTER && !demands->lazy[param->id] &&
        (is_opaque || !rp_is_demanded(demands, function->body, param)))
      demands->lazy[param->id] = changed = true;
  }
  return changed;
}

RpDemands rp_analyse_demand(const RpOptimiser *optimiser) {
  RpModule *module = optimiser->module;
  RpArena *arena = optimiser->scratch;
  RpBindings code = {0};
  for (int i = 0; i < 2; i++) {
    RpBindings all =
        rp_list_bindings(arena, rp_view_bindings(i ? module->unfoldings : module->bindings));
    RP_FOR_EACH(binding, all) {
      if (binding->kind == RP_BINDING_FUNCTION || binding->kind == RP_BINDING_JOIN)
        RP_APPEND(arena, code, binding);
    }
  }
  RpDemands demands = {.lazy = RP_NEW(arena, bool, module->var_count),
                       .effects = RP_NEW(arena, RpEffect, module->var_count),
                       .returns_thunk = RP_NEW(arena, bool, module->var_count),
                       .parameters = rp_analyse_parameters(optimiser, code),
                       .var_count = module->var_count,
                       .open = rp_arena_list_new(arena)};
  bool changed = true;
  for (unsigned round = 0; changed; round++) {
    changed = false;
    // The direction alternates, since callees may precede or follow their callers.
    for (uint32_t i = 0; i < code.count; i++)
      changed |= refine_function(&demands, code.items[round % 2 ? code.count - 1 - i : i],
                                 round >= MAX_ROUNDS);
  }
  return demands;
}
