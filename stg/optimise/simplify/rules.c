#include "stg/optimise/simplify/rules.h"

#include <string.h>

enum { MAX_ALLOCATIONS = 16, MAX_PARAMS = 16, MAX_ALTERNATIVES = 8 };

// Returns code that allocates a function, which completes `call` with arguments of `missing_reps`.
static RpExpr *eta_expand_call(RpModule *module, RpExpr *call, const char *missing_reps) {
  RpVar *var = rp_var_new(module, call->head.var->name, RP_REP_EVALUATED);
  RpBinding *function = rp_binding_new(module, RP_BINDING_FUNCTION, var, call->position);
  const RpBinding *callee = rp_get_definition(call->head, RP_BINDING_FUNCTION);

  function->params = rp_make_vars(module, "argument", missing_reps);
  for (uint32_t i = 0; i < function->params.count; i++) {
    RpVar *param = function->params.items[i];
    param->name = callee ? callee->params.items[call->args.count + i]->name : param->name;
    param->rep = rp_get_lazy_rep(param->rep); // the call evaluates strict arguments, in their order
  }
  RpAtoms missing = rp_make_atoms(module, function->params);
  function->body = rp_make_call(module, call->position, call->head,
                                RP_CONCATENATE(module->arena, call->args, missing));
  return rp_make_scope(module, RP_EXPR_LET, function,
                       rp_make_result(module, call->position, rp_make_atom(var)));
}

RpExpr *rp_saturate_call(RpModule *module, RpExpr *call) {
  const char *params = rp_get_known_params(module->arena, call->head);
  if (!params || strlen(params) <= call->args.count || strlen(params) > MAX_PARAMS)
    return nullptr;
  // A call with the wrong representations is left to fail at run time.
  for (uint32_t i = 0; i < call->args.count; i++)
    if (!rp_atom_fits(call->args.items[i], params[i]))
      return nullptr;
  return eta_expand_call(module, call, params + call->args.count);
}

// If `*slot` only allocates, and returns the function that it allocates last: the slot of that let.
static RpExpr **find_returned_function(RpExpr **slot) {
  for (int i = 0; i < MAX_ALLOCATIONS && (*slot)->kind == RP_EXPR_LET; i++) {
    RpExpr *let = *slot, *next = let->body;
    const RpBinding *binding = let->bindings.items[0];
    if (next->kind == RP_EXPR_RETURN && next->args.count == 1 && !let->recursive &&
        binding->kind == RP_BINDING_FUNCTION && rp_get_var(next->args.items[0]) == binding->var)
      return slot;
    slot = &let->body;
  }
  return nullptr;
}

bool rp_saturate_thunk(RpBinding *thunk, RpExpr **scope) {
  RpExpr **last = thunk->kind == RP_BINDING_THUNK ? find_returned_function(&thunk->body) : nullptr;
  if (!last)
    return false;
  const RpBinding *function = (*last)->bindings.items[0];
  *last = *scope;
  *scope = thunk->body;
  thunk->kind = RP_BINDING_FUNCTION;
  thunk->var->rep = RP_REP_EVALUATED;
  thunk->params = function->params;
  thunk->body = function->body;
  return true;
}

// Unless they share work, the other lets move into the function, where they can be inlined.
bool rp_saturate_caf(RpModule *module, RpBinding *caf) {
  RpExpr *lets = nullptr, **end = &lets;
  if (!rp_saturate_thunk(caf, &lets))
    return false;
  while (*end && !(*end)->recursive && !rp_is_thunk((*end)->bindings.items[0]))
    end = &(*end)->body;
  if (*end) {
    rp_hoist_lets(module, lets);
  } else {
    *end = caf->body;
    caf->body = lets;
  }
  return true;
}

RpExpr *rp_expand_resume(RpModule *module, RpExpr *call) {
  const char *reps = rp_get_atom_reps(module->arena, call->args);
  // Haskell's `prompt# tag (k action)` contains a partial application.
  if (!rp_reps_equal(reps, "pv"))
    return rp_reps_equal(reps, "p") ? eta_expand_call(module, call, "v") : nullptr;
  RpExpr *resume = rp_expr_new(module, RP_EXPR_CONTROL, call->position);
  resume->primop = rp_get_primop(RP_PRIM_resume);
  resume->args = rp_wrap_atom(module, call->head);
  resume->body = rp_make_call(module, call->position, call->args.items[0],
                              rp_wrap_atom(module, call->args.items[1]));
  return resume;
}

// Moves `*body` to a new join point, and returns `scope` with the definition around it.
static RpExpr *outline_branch(RpModule *module, RpExpr *scope, RpVars *fields, RpExpr **body) {
  RpBinding *join = rp_make_join(module, "branch", (*body)->position, *fields, *body);
  *fields = rp_copy_vars(module, *fields);
  *body = rp_make_jump(module, join->position, join->var, rp_make_atoms(module, *fields));
  return rp_make_scope(module, RP_EXPR_JOIN, join, scope);
}

RpExpr *rp_split_alternatives(RpModule *module, RpExpr *scope, const RpUsage *usage) {
  const RpBinding *join = scope->bindings.items[0];
  RpExpr *match = join->body;
  if (scope->kind != RP_EXPR_JOIN || scope->recursive || !usage[join->var->id].has_known_argument ||
      match->kind != RP_EXPR_SWITCH || rp_get_var(match->head) != join->params.items[0] ||
      usage[match->head.var->id].use_count != 1 || match->alternatives.count > MAX_ALTERNATIVES)
    return nullptr;
  for (uint32_t i = 0; i < match->alternatives.count; i++) {
    RpAlternative *alternative = &match->alternatives.items[i];
    scope = outline_branch(module, scope, &alternative->fields, &alternative->body);
  }
  return match->body ? outline_branch(module, scope, &(RpVars){0}, &match->body) : scope;
}
