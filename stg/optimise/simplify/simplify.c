// The simplifier: inlines what is called once, resolves known switches, folds constants, removes
// repeated evaluations and dead code, and applies the rules of rules.h.
//
// The same walk, without usage counts, only flattens. In flat code an RP_EXPR_BIND binds only an
// evaluation, a call, an operation or a control primop, and each inline operation has an
// RP_EXPR_BIND with exactly its results. Later passes and lowering require flat code.
//
// Note [Rewriting in context]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~
// An expression is rewritten together with its continuation, as in GHC's simplifier. An
// RP_EXPR_BIND extends the context, and its bound expression passes the context down to its leaves,
// where a known result meets the code that uses it. A context becomes a join point before it enters
// several branches, so no code is rewritten twice.
#include <string.h>

#include "stg/optimise/analysis/value.h"
#include "stg/optimise/simplify/rules.h"

// The continuation of an expression. NULL is a tail position.
typedef struct Context {
  RpPosition position;
  RpVars vars;
  bool discards;
  bool rejects_action;
  RpBinding *join; // receives the results; if NULL, `body` does, in the context `outer`
  RpExpr *body;
  const struct Context *outer;
} Context;

// What is known about a variable at the current point.
typedef struct Facts {
  bool replaced;
  bool inlined;         // its binding has been removed, and is inserted at its only use
  bool is_continuation; // it is bound by a capture
  bool is_dispatch;     // it is a join point to which rp_split_alternatives has been applied
  RpAtom replacement;
  const RpConstructor *constructor;
  RpAtoms fields;
} Facts;

typedef struct Rewriter {
  RpOptimiser *optimiser;
  RpModule *module;
  RpUsage *usage; // NULL when only flattening
  uint32_t counted_vars;
  GArray *facts; // by id
  GArray *trail; // the facts to restore at the end of a branch
  bool changed;
} Rewriter;

enum { MAX_ROUNDS = 8 };

// Code that is inlined after a control primop gets its free variables in registers.
enum { MAX_INLINED_SIZE = RP_MAX_ARITY };

static RpExpr *rewrite_expr(Rewriter *rewriter, RpExpr *expr, const Context *context);

// ---- Facts

typedef struct Undo {
  uint32_t id;
  Facts facts;
} Undo;

static Facts *get_facts(Rewriter *rewriter, const RpVar *var) {
  if (var->id >= rewriter->facts->len)
    g_array_set_size(rewriter->facts, rewriter->module->var_count);
  return &g_array_index(rewriter->facts, Facts, var->id);
}

// Returns the facts of `var` for a change that lasts until the end of the current branch.
static Facts *add_facts(Rewriter *rewriter, const RpVar *var) {
  Undo undo = {var->id, *get_facts(rewriter, var)};
  g_array_append_val(rewriter->trail, undo);
  return get_facts(rewriter, var);
}

static void restore_facts(Rewriter *rewriter, guint mark) {
  for (guint i = rewriter->trail->len; i-- > mark;) {
    Undo undo = g_array_index(rewriter->trail, Undo, i);
    g_array_index(rewriter->facts, Facts, undo.id) = undo.facts;
  }
  g_array_set_size(rewriter->trail, mark);
}

static void substitute_var(Rewriter *rewriter, const RpVar *var, RpAtom atom) {
  Facts *facts = add_facts(rewriter, var);
  facts->replaced = true;
  facts->replacement = atom;
}

static RpAtom resolve_atom(Rewriter *rewriter, RpAtom atom) {
  while (atom.kind == RP_ATOM_VAR && get_facts(rewriter, atom.var)->replaced)
    atom = get_facts(rewriter, atom.var)->replacement;
  return atom;
}

static void resolve_atoms(Rewriter *rewriter, RpAtoms atoms) {
  for (uint32_t i = 0; i < atoms.count; i++)
    atoms.items[i] = resolve_atom(rewriter, atoms.items[i]);
}

static RpExpr *rewrite_branch(Rewriter *rewriter, RpExpr *expr, const Context *context) {
  guint mark = rewriter->trail->len;
  expr = rewrite_expr(rewriter, expr, context);
  restore_facts(rewriter, mark);
  return expr;
}

static bool is_enabled(const Rewriter *rewriter, RpTransformations rule) {
  return rewriter->usage && rewriter->optimiser->enabled & rule;
}

static bool record_rule(Rewriter *rewriter, RpTransformations rule, bool has_applied) {
  rewriter->optimiser->changes |= has_applied ? rule : 0;
  rewriter->changed |= has_applied;
  return has_applied;
}

// ---- Returning results to a context

// Puts an evaluation of `*atom` in `*hole`, replaces `*atom` with its value, and returns the next
// hole.
static RpExpr **evaluate_atom(Rewriter *rewriter, RpExpr **hole, RpPosition position, RpAtom *atom,
                              const char *name) {
  RpModule *module = rewriter->module;
  *atom = resolve_atom(rewriter, *atom);
  if (rp_get_rep(*atom) != RP_REP_POINTER)
    return hole;
  RpVar *value = rp_var_new(module, name, RP_REP_EVALUATED);
  *hole = rp_bind_var(module, value, rp_make_eval(module, position, *atom), nullptr);
  // A closure would have to capture the value of a global, whereas the global itself is free.
  if (!atom->var->module)
    substitute_var(rewriter, atom->var, rp_make_atom(value));
  *atom = rp_make_atom(value);
  return &(*hole)->body;
}

static RpExpr **evaluate_strict(Rewriter *rewriter, RpExpr **hole, RpPosition position,
                                RpVars params, RpAtoms args) {
  for (uint32_t i = 0; i < params.count; i++)
    if (params.items[i]->rep == RP_REP_EVALUATED)
      hole = evaluate_atom(rewriter, hole, position, &args.items[i], params.items[i]->name);
  return hole;
}

// Rewrites `body` with `args` substituted for `params`.
static RpExpr *enter_body(Rewriter *rewriter, RpPosition position, RpVars params, RpAtoms args,
                          RpExpr *body, const Context *context) {
  RpExpr *first = nullptr;
  RpExpr **hole = evaluate_strict(rewriter, &first, position, params, args);
  for (uint32_t i = 0; i < params.count; i++)
    substitute_var(rewriter, params.items[i], args.items[i]);
  *hole = rewrite_expr(rewriter, body, context);
  return first;
}

static RpExpr *make_jump(Rewriter *rewriter, RpPosition position, RpBinding *join, RpAtoms args) {
  RpExpr *first = nullptr;
  RpExpr **hole = evaluate_strict(rewriter, &first, position, join->params, args);
  *hole = rp_make_jump(rewriter->module, position, join->var, args);
  // A newly known argument may let `branch` apply in the next round.
  if (is_enabled(rewriter, RP_OPT_BRANCH) && args.count == 1 && rp_is_known_value(args.items[0]) &&
      join->body->kind == RP_EXPR_SWITCH)
    rewriter->changed |= join->var->id >= rewriter->counted_vars ||
                         !rewriter->usage[join->var->id].has_known_argument;
  return first;
}

static RpExpr *return_to_context(Rewriter *rewriter, RpPosition position, RpAtoms results,
                                 const Context *context) {
  RpArena *arena = rewriter->module->arena;
  if (!context)
    return rp_make_return(rewriter->module, position, results);
  if (context->rejects_action && results.count == 1) {
    RpExpr *check = rp_expr_new(rewriter->module, RP_EXPR_PRIMOP, context->position);
    check->primop = rp_get_primop(RP_PRIM_discard_result);
    check->args = results;
    return rewrite_expr(rewriter, check, context);
  }
  if (context->discards)
    results.count = 0;
  const char *expected = rp_get_var_reps(arena, context->vars);
  const char *found = rp_get_atom_reps(arena, results);
  if (!rp_reps_equal(expected, found)) {
    RpExpr *failure = rp_expr_new(rewriter->module, RP_EXPR_FAIL, context->position);
    char *message = RP_NEW(arena, char, RP_MISMATCH_BYTES);
    rp_format_result_mismatch(message, expected, found);
    failure->message = message;
    return failure;
  }
  if (context->join)
    return make_jump(rewriter, position, context->join, results);
  return enter_body(rewriter, position, context->vars, results, context->body, context->outer);
}

// Whether the context starts by evaluating its only result, which the return point can do instead.
static bool evaluates_result(const Context *context) {
  const RpExpr *next = context->body;
  return !context->join && context->vars.count == 1 && next->kind == RP_EXPR_BIND &&
         context->vars.items[0]->rep == RP_REP_POINTER && next->bound->kind == RP_EXPR_EVAL &&
         rp_get_var(next->bound->head) == context->vars.items[0];
}

// Passes the unknown results of `bound` to the context.
static RpExpr *bind_results(Rewriter *rewriter, RpExpr *bound, const Context *context) {
  RpModule *module = rewriter->module;
  if (!context || rp_never_returns(bound))
    return bound;
  if (rewriter->usage && evaluates_result(context))
    context->vars.items[0]->rep = RP_REP_EVALUATED;
  RpVars vars = context->join ? rp_copy_vars(module, context->vars) : context->vars;
  RpExpr *bind = rp_make_bind(module, vars, bound, nullptr);
  bind->position = context->position;
  bind->discards = context->discards;
  bind->rejects_action = context->rejects_action && rewriter->optimiser->checked;
  bind->body = context->join
                   ? make_jump(rewriter, bind->position, context->join, rp_make_atoms(module, vars))
                   : rewrite_expr(rewriter, context->body, context->outer);
  return bind;
}

// Returns a context that can be used any number of times in the expression that fills `**hole`.
static const Context *share_context(Rewriter *rewriter, RpExpr ***hole, const Context *context) {
  if (!context || context->join)
    return context;
  RpModule *module = rewriter->module;
  RpBinding *join = rp_make_join(module, "then", context->position, context->vars,
                                 rewrite_branch(rewriter, context->body, context->outer));
  **hole = rp_make_scope(module, RP_EXPR_JOIN, join, nullptr);
  *hole = &(**hole)->body;
  Context shared = {context->position, context->vars, context->discards, context->rejects_action,
                    .join = join};
  return rp_arena_copy(module->arena, &shared, sizeof shared);
}

// ---- Each kind of expression

static bool is_called_once(Rewriter *rewriter, const RpExpr *scope) {
  const RpVar *var = scope->bindings.items[0]->var;
  if (scope->recursive || g_hash_table_contains(rewriter->optimiser->pinned, var->binding))
    return false;
  RpUsage usage = rewriter->usage[var->id];
  return usage.use_count == 1 && usage.call_count == 1 &&
         (scope->kind == RP_EXPR_JOIN || usage.size <= MAX_INLINED_SIZE);
}

static void rewrite_binding(Rewriter *rewriter, RpBinding *binding, const Context *context) {
  resolve_atoms(rewriter, binding->fields);
  if (binding->body)
    binding->body = rewrite_branch(rewriter, binding->body, context);
}

static RpExpr *rewrite_scope(Rewriter *rewriter, RpExpr *expr, const Context *context) {
  RpBinding *binding = expr->bindings.items[0];
  bool is_counted = rewriter->usage && binding->var->id < rewriter->counted_vars;
  if (is_counted && is_called_once(rewriter, expr)) {
    get_facts(rewriter, binding->var)->inlined = rewriter->changed = true;
    return rewrite_expr(rewriter, expr->body, context);
  }
  RpExpr *first = is_counted && is_enabled(rewriter, RP_OPT_BRANCH) &&
                          !get_facts(rewriter, binding->var)->is_dispatch
                      ? rp_split_alternatives(rewriter->module, expr, rewriter->usage)
                      : nullptr;
  if (record_rule(rewriter, RP_OPT_BRANCH, first)) {
    get_facts(rewriter, binding->var)->is_dispatch = true;
    return rewrite_expr(rewriter, first, context);
  }
  RpExpr **hole = &first;
  if (expr->kind == RP_EXPR_JOIN)
    context = share_context(rewriter, &hole, context);
  RP_FOR_EACH(member, expr->bindings) {
    rewrite_binding(rewriter, member, expr->kind == RP_EXPR_JOIN ? context : nullptr);
  }
  *hole = expr;
  if (is_enabled(rewriter, RP_OPT_SATURATE) && rp_get_single_thunk(expr))
    record_rule(rewriter, RP_OPT_SATURATE, rp_saturate_thunk(binding, hole));
  expr->body = rewrite_expr(rewriter, expr->body, context);
  return first;
}

// Whether the only use of the result is an immediate call, which evaluates its function itself.
static bool only_calls_result(const Rewriter *rewriter, const Context *context) {
  if (!rewriter->usage || !context || context->join || context->vars.count != 1)
    return false;
  const RpVar *result = context->vars.items[0];
  const RpExpr *next = rp_get_first_step(context->body);
  return next->kind == RP_EXPR_CALL && rp_get_var(next->head) == result &&
         result->id < rewriter->counted_vars && rewriter->usage[result->id].use_count == 1;
}

static RpExpr *rewrite_eval(Rewriter *rewriter, RpExpr *expr, const Context *context) {
  if (only_calls_result(rewriter, context) && rp_get_var(expr->head) && !expr->head.var->binding) {
    substitute_var(rewriter, context->vars.items[0], expr->head);
    return rewrite_expr(rewriter, context->body, context->outer);
  }
  if (!context && rp_get_rep(expr->head) == RP_REP_POINTER)
    return expr;
  const char *name = context && context->vars.count ? context->vars.items[0]->name : "value";
  RpExpr *first = nullptr;
  RpExpr **hole = evaluate_atom(rewriter, &first, expr->position, &expr->head, name);
  *hole = return_to_context(rewriter, expr->position, rp_wrap_atom(rewriter->module, expr->head),
                            context);
  return first;
}

static Facts get_known_value(Rewriter *rewriter, RpAtom atom) {
  const RpBinding *binding = rp_get_definition(atom, RP_BINDING_CONSTRUCTOR);
  if (binding)
    return (Facts){.constructor = binding->constructor, .fields = binding->fields};
  if (atom.kind == RP_ATOM_NULLARY)
    return (Facts){.constructor = atom.constructor};
  return atom.kind == RP_ATOM_VAR ? *get_facts(rewriter, atom.var) : (Facts){0};
}

// Returns NULL unless the branch that the switch takes is known.
static RpExpr *take_known_branch(Rewriter *rewriter, RpExpr *expr, const Context *context) {
  Facts value = get_known_value(rewriter, expr->head);
  if (!rewriter->usage || (!value.constructor && expr->head.kind != RP_ATOM_WORD))
    return nullptr;
  RP_FOR_EACH(alternative, expr->alternatives) {
    if (value.constructor && alternative.constructor->type != value.constructor->type)
      return nullptr;
    if (value.constructor ? alternative.constructor != value.constructor
                          : alternative.literal.word != expr->head.word)
      continue;
    for (uint32_t i = 0; i < alternative.fields.count; i++)
      substitute_var(rewriter, alternative.fields.items[i], value.fields.items[i]);
    return rewrite_expr(rewriter, alternative.body, context);
  }
  return expr->body ? rewrite_expr(rewriter, expr->body, context) : nullptr;
}

static RpExpr *rewrite_switch(Rewriter *rewriter, RpExpr *expr, const Context *context) {
  RpExpr *first = take_known_branch(rewriter, expr, context);
  if (first) {
    rewriter->changed = true;
    return first;
  }
  RpExpr **hole = &first;
  if (expr->alternatives.count + (expr->body != nullptr) > 1)
    context = share_context(rewriter, &hole, context);
  for (uint32_t i = 0; i < expr->alternatives.count; i++) {
    RpAlternative *alternative = &expr->alternatives.items[i];
    guint mark = rewriter->trail->len;
    if (alternative->constructor && expr->head.kind == RP_ATOM_VAR) {
      Facts *facts = add_facts(rewriter, expr->head.var);
      facts->constructor = alternative->constructor;
      facts->fields = rp_make_atoms(rewriter->module, alternative->fields);
    }
    alternative->body = rewrite_expr(rewriter, alternative->body, context);
    restore_facts(rewriter, mark);
  }
  if (expr->body)
    expr->body = rewrite_branch(rewriter, expr->body, context);
  *hole = expr;
  return first;
}

// Splits an over-saturated call: the result of the saturated call receives the other arguments.
static RpExpr *split_call(Rewriter *rewriter, RpExpr *expr, uint32_t arity) {
  RpModule *module = rewriter->module;
  RpVar *result = rp_var_new(module, "function", RP_REP_EVALUATED);
  RpAtoms rest = {expr->args.items + arity, expr->args.count - arity};
  expr->args.count = arity;
  rewriter->changed = true;
  return rp_bind_var(module, result, expr,
                     rp_make_call(module, expr->position, rp_make_atom(result), rest));
}

// Returns NULL if no rule applies to this call or jump.
static RpExpr *apply_call_rules(Rewriter *rewriter, RpExpr *call) {
  Facts facts = *get_facts(rewriter, call->head.var);
  RpExpr *result = nullptr;
  if (facts.is_dispatch && rp_is_known_value(call->args.items[0])) {
    result = rp_clone(rewriter->module, call->head.var->binding->body);
    result->head = call->args.items[0];
  } else if (facts.is_continuation && is_enabled(rewriter, RP_OPT_RESUME)) {
    result = rp_expand_resume(rewriter->module, call);
    record_rule(rewriter, RP_OPT_RESUME, result);
  } else if (is_enabled(rewriter, RP_OPT_SATURATE) && !rp_get_target(call)) {
    result = rp_saturate_call(rewriter->module, call);
    record_rule(rewriter, RP_OPT_SATURATE, result);
  }
  return result;
}

static RpExpr *rewrite_call(Rewriter *rewriter, RpExpr *expr, const Context *context) {
  RpVar *callee = rp_get_var(expr->head);
  if (callee && get_facts(rewriter, callee)->inlined) {
    const RpBinding *binding = callee->binding;
    if (!binding->position.is_own)
      rp_attribute_calls(rewriter->module, expr->position, binding->body);
    return enter_body(rewriter, expr->position, binding->params, expr->args, binding->body,
                      context);
  }
  RpExpr *first = callee ? apply_call_rules(rewriter, expr) : nullptr;
  if (first)
    return rewrite_expr(rewriter, first, context);
  if (callee && expr->kind == RP_EXPR_JUMP)
    return make_jump(rewriter, expr->position, callee->binding, expr->args);
  const char *params = rp_get_known_params(rewriter->module->arena, expr->head);
  if (params && strlen(params) < expr->args.count)
    return rewrite_expr(rewriter, split_call(rewriter, expr, strlen(params)), context);
  // The callee would evaluate a strict argument on its slow path.
  RpExpr **hole = &first;
  for (uint32_t i = 0; params && strlen(params) == expr->args.count && params[i]; i++)
    if (params[i] == RP_REP_EVALUATED)
      hole = evaluate_atom(rewriter, hole, expr->position, &expr->args.items[i], "argument");
  *hole = bind_results(rewriter, expr, context);
  return first;
}

static RpKnownValue fold_operation(Rewriter *rewriter, const RpExpr *expr) {
  if (!rewriter->usage || expr->kind != RP_EXPR_PRIMOP || expr->args.count != 2)
    return rp_make_unknown(false);
  RpKnownValue args[2];
  for (int i = 0; i < 2; i++) {
    const RpConstructor *constructor = get_known_value(rewriter, expr->args.items[i]).constructor;
    args[i] = constructor ? rp_make_known(constructor) : rp_get_atom_value(expr->args.items[i]);
  }
  return rp_fold_primop(expr->primop, args[0], args[1]);
}

// Whether a statement that discards `result` has to check it.
static bool may_be_action(Rewriter *rewriter, RpAtom result) {
  const RpVar *var = rp_get_var(result);
  if (!rewriter->optimiser->checked || !var || !rp_rep_is_pointer(var->rep) ||
      get_known_value(rewriter, result).constructor)
    return false;
  const char *params = rp_get_known_params(rewriter->module->arena, result);
  return !params || params[strlen(params) - 1] == RP_REP_VOID;
}

static RpExpr *rewrite_operation(Rewriter *rewriter, RpExpr *expr, const Context *context) {
  RpModule *module = rewriter->module;
  RpKnownValue folded = fold_operation(rewriter, expr);
  if (folded.kind == RP_ONE_WORD) {
    rewriter->changed = true;
    RpAtom word = {.kind = RP_ATOM_WORD, .word = folded.word};
    return return_to_context(rewriter, expr->position, rp_wrap_atom(module, word), context);
  }
  if (rp_is_primop(expr, RP_PRIM_discard_result) && !may_be_action(rewriter, expr->args.items[0]))
    return return_to_context(rewriter, expr->position, (RpAtoms){0}, context);
  const char *results = rp_get_operation_results(module->arena, expr);
  if (!results)
    return bind_results(rewriter, expr, context);
  // A primop in the runtime does not report its results: Note [Checking results].
  if (!context && !rp_is_inline_operation(expr) &&
      (!rewriter->optimiser->checked || rp_reps_equal(results, "p")))
    return expr;
  RpVars vars = rp_vars_new(module, strlen(results));
  for (uint32_t i = 0; i < vars.count; i++) {
    bool named = context && i < context->vars.count;
    vars.items[i] = rp_var_new(module, named ? context->vars.items[i]->name : "result", results[i]);
  }
  return rp_make_bind(
      module, vars, expr,
      return_to_context(rewriter, expr->position, rp_make_atoms(module, vars), context));
}

static RpExpr *rewrite_expr(Rewriter *rewriter, RpExpr *expr, const Context *context) {
  resolve_atoms(rewriter, expr->args);
  if (rp_has_head(expr))
    expr->head = resolve_atom(rewriter, expr->head);
  switch (expr->kind) {
  case RP_EXPR_LET:
  case RP_EXPR_JOIN:
    return rewrite_scope(rewriter, expr, context);
  case RP_EXPR_BIND:
    return rewrite_expr(rewriter, expr->bound,
                        &(Context){expr->position, expr->vars, expr->discards, expr->rejects_action,
                                   nullptr, expr->body, context});
  case RP_EXPR_SWITCH:
    return rewrite_switch(rewriter, expr, context);
  case RP_EXPR_EVAL:
    return rewrite_eval(rewriter, expr, context);
  case RP_EXPR_RETURN:
    return return_to_context(rewriter, expr->position, expr->args, context);
  case RP_EXPR_CALL:
  case RP_EXPR_JUMP:
    return rewrite_call(rewriter, expr, context);
  case RP_EXPR_CONTROL:
    if (expr->vars.count)
      get_facts(rewriter, expr->vars.items[0])->is_continuation = true;
    expr->body = rewrite_branch(rewriter, expr->body, nullptr);
    return bind_results(rewriter, expr, context);
  default:
    return rewrite_operation(rewriter, expr, context);
  }
}

// Whether `binding` is a CAF that only returns a static value, as GHC's constructor wrappers do.
static bool is_alias(const RpBinding *binding) {
  return binding->kind == RP_BINDING_THUNK && binding->body->kind == RP_EXPR_RETURN &&
         binding->body->args.count == 1 &&
         rp_get_rep(binding->body->args.items[0]) == RP_REP_EVALUATED;
}

// Returns whether another round might change more.
static bool rewrite_module(RpOptimiser *optimiser, RpUsage *usage) {
  RpModule *module = optimiser->module;
  g_autoptr(GArray) facts = g_array_new(false, true, sizeof(Facts));
  g_autoptr(GArray) trail = g_array_new(false, false, sizeof(Undo));
  Rewriter rewriter = {optimiser, module, usage, module->var_count, facts, trail, false};
  RP_FOR_EACH(binding, rp_get_top_level(module)) {
    if (usage && is_alias(binding))
      substitute_var(&rewriter, binding->var, binding->body->args.items[0]);
  }
  RP_FOR_EACH(binding, rp_get_top_level(module)) {
    rewrite_binding(&rewriter, binding, nullptr);
  }
  for (guint i = 0; is_enabled(&rewriter, RP_OPT_SATURATE) && i < module->bindings->len; i++)
    record_rule(&rewriter, RP_OPT_SATURATE, rp_saturate_caf(module, module->bindings->pdata[i]));
  return rewriter.changed;
}

void rp_flatten(RpOptimiser *optimiser) {
  rewrite_module(optimiser, nullptr);
}

void rp_run_simplifier(RpOptimiser *optimiser) {
  bool changed = true;
  for (int round = 0; changed && round < MAX_ROUNDS && optimiser->enabled & RP_OPT_SIMPLIFY;
       round++) {
    g_autofree RpUsage *usage = rp_count_usage(optimiser);
    changed = rewrite_module(optimiser, usage);
  }
  // A thunk that became a function in the last round has left its calls' strict arguments
  // unevaluated.
  if (changed)
    rp_flatten(optimiser);
  if (optimiser->enabled & RP_OPT_SIMPLIFY)
    g_free(rp_count_usage(optimiser));
}
