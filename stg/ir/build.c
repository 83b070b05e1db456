#include "stg/ir/build.h"

#include <string.h>

#include "stg/ir/query.h"

// The capacity is the least power of two that is at least `count`.
void *rp_reserve_item(RpArena *arena, void *items, uint32_t count, size_t item_bytes) {
  if (count & (count - 1))
    return items;
  void *larger = rp_arena_allocate(arena, MAX(2 * count, 1) * item_bytes);
  return count ? memcpy(larger, items, count * item_bytes) : larger;
}

void *rp_concatenate(RpArena *arena, const void *first, size_t first_count, const void *second,
                     size_t second_count, size_t item_bytes) {
  char *items = rp_arena_allocate(arena, (first_count + second_count) * item_bytes);
  if (first_count)
    memcpy(items, first, first_count * item_bytes);
  if (second_count)
    memcpy(items + first_count * item_bytes, second, second_count * item_bytes);
  return items;
}

RpVars rp_wrap_var(RpModule *module, RpVar *var) {
  return (RpVars){rp_arena_copy(module->arena, (const void *)&var, sizeof(RpVar *)), 1};
}

RpAtoms rp_wrap_atom(RpModule *module, RpAtom atom) {
  return (RpAtoms){rp_arena_copy(module->arena, &atom, sizeof atom), 1};
}

RpBindings rp_wrap_binding(RpModule *module, RpBinding *binding) {
  return (RpBindings){rp_arena_copy(module->arena, (const void *)&binding, sizeof(RpBinding *)), 1};
}

RpAtoms rp_make_atoms(RpModule *module, RpVars vars) {
  RpAtoms atoms = rp_atoms_new(module, vars.count);
  for (uint32_t i = 0; i < vars.count; i++)
    atoms.items[i] = rp_make_atom(vars.items[i]);
  return atoms;
}

RpAtoms rp_copy_atoms(RpModule *module, RpAtoms atoms) {
  RpAtoms copies = rp_atoms_new(module, atoms.count);
  for (uint32_t i = 0; i < atoms.count; i++)
    copies.items[i] = atoms.items[i];
  return copies;
}

RpVars rp_make_vars(RpModule *module, const char *name, const char *reps) {
  RpVars vars = rp_vars_new(module, strlen(reps));
  for (uint32_t i = 0; i < vars.count; i++)
    vars.items[i] = rp_var_new(module, name, reps[i]);
  return vars;
}

RpVars rp_copy_vars(RpModule *module, RpVars like) {
  RpVars vars = rp_vars_new(module, like.count);
  for (uint32_t i = 0; i < like.count; i++)
    vars.items[i] = rp_var_new(module, like.items[i]->name, like.items[i]->rep);
  return vars;
}

RpExpr *rp_make_bind(RpModule *module, RpVars vars, RpExpr *bound, RpExpr *body) {
  RpExpr *expr = rp_expr_new(module, RP_EXPR_BIND, bound->position);
  expr->vars = vars;
  expr->bound = bound;
  expr->body = body;
  return expr;
}

static RpExpr *make_leaf(RpModule *module, RpExprKind kind, RpPosition position, RpAtom head,
                         RpAtoms args) {
  RpExpr *expr = rp_expr_new(module, kind, position);
  expr->head = head;
  expr->args = args;
  return expr;
}

RpExpr *rp_make_eval(RpModule *module, RpPosition position, RpAtom pointer) {
  return make_leaf(module, RP_EXPR_EVAL, position, pointer, (RpAtoms){0});
}

RpExpr *rp_make_return(RpModule *module, RpPosition position, RpAtoms results) {
  return make_leaf(module, RP_EXPR_RETURN, position, (RpAtom){.kind = RP_ATOM_VOID}, results);
}

RpExpr *rp_make_call(RpModule *module, RpPosition position, RpAtom function, RpAtoms args) {
  return make_leaf(module, RP_EXPR_CALL, position, function, args);
}

RpExpr *rp_make_jump(RpModule *module, RpPosition position, RpVar *join, RpAtoms args) {
  return make_leaf(module, RP_EXPR_JUMP, position, (RpAtom){.kind = RP_ATOM_VAR, .var = join},
                   args);
}

RpExpr *rp_make_result(RpModule *module, RpPosition position, RpAtom value) {
  return rp_make_return(module, position, rp_wrap_atom(module, value));
}

RpExpr *rp_bind_var(RpModule *module, RpVar *var, RpExpr *bound, RpExpr *body) {
  return rp_make_bind(module, rp_wrap_var(module, var), bound, body);
}

RpBinding *rp_make_join(RpModule *module, const char *name, RpPosition position, RpVars params,
                        RpExpr *body) {
  RpBinding *join =
      rp_binding_new(module, RP_BINDING_JOIN, rp_var_new(module, name, RP_REP_POINTER), position);
  join->params = params;
  join->body = body;
  return join;
}

RpExpr *rp_forward_results(RpModule *module, RpExpr *bound, const RpBinding *join) {
  RpVars results = rp_copy_vars(module, join->params);
  return rp_make_bind(
      module, results, bound,
      rp_make_jump(module, join->position, join->var, rp_make_atoms(module, results)));
}

RpExpr *rp_make_scope(RpModule *module, RpExprKind kind, RpBinding *binding, RpExpr *body) {
  RpExpr *expr = rp_expr_new(module, kind, binding->position);
  expr->bindings = rp_wrap_binding(module, binding);
  expr->body = body;
  return expr;
}

static void attribute_calls(RpExpr **slot, void *position) {
  RpExpr *expr = *slot;
  if (!expr->position.is_own && (expr->kind == RP_EXPR_CALL || expr->kind == RP_EXPR_CONTROL))
    expr->position = *(const RpPosition *)position;
  rp_visit_children(expr, attribute_calls, position);
}

void rp_attribute_calls(const RpModule *module, RpPosition position, RpExpr *body) {
  if (module->profiled && position.is_own)
    attribute_calls(&body, &position);
}

RpExpr *rp_make_entry(RpModule *module, RpPosition position, RpVars params, RpAtoms args,
                      RpExpr *body) {
  rp_attribute_calls(module, position, body);
  RpVars vars = {0};
  RpAtoms values = {0};
  for (uint32_t i = 0; i < params.count; i++) {
    if (params.items[i]->rep == RP_REP_VOID)
      continue;
    RP_APPEND(module->arena, vars, params.items[i]);
    RP_APPEND(module->arena, values, args.items[i]);
  }
  return rp_make_bind(module, vars, rp_make_return(module, position, values), body);
}

static RpExpr *make_switch(RpModule *module, RpPosition position, RpAtom head,
                           RpAlternative alternative) {
  RpExpr *expr = make_leaf(module, RP_EXPR_SWITCH, position, head, (RpAtoms){0});
  expr->alternatives =
      (RpAlternatives){rp_arena_copy(module->arena, &alternative, sizeof alternative), 1};
  return expr;
}

RpExpr *rp_make_match(RpModule *module, RpPosition position, RpAtom head,
                      const RpConstructor *constructor, RpVars fields, RpExpr *body) {
  return make_switch(module, position, head, (RpAlternative){constructor, fields, .body = body});
}

RpExpr *rp_make_construction(RpModule *module, RpVar *var, const RpConstructor *constructor,
                             RpAtoms fields, RpExpr *body) {
  RpBinding *binding = rp_binding_new(module, RP_BINDING_CONSTRUCTOR, var, body->position);
  binding->constructor = constructor;
  binding->fields = fields;
  return rp_make_scope(module, RP_EXPR_LET, binding, body);
}

RpExpr *rp_make_primop(RpModule *module, RpPosition position, RpPrimopId primop, RpAtoms args) {
  RpExpr *operation = rp_expr_new(module, RP_EXPR_PRIMOP, position);
  operation->primop = rp_get_primop(primop);
  operation->args = rp_copy_atoms(module, args);
  return operation;
}

RpExpr *rp_make_if(RpModule *module, RpAtom word, RpExpr *yes, RpExpr *no) {
  RpExpr *branch = make_switch(module, no->position, word,
                               (RpAlternative){.literal.kind = RP_ATOM_WORD, .body = no});
  branch->body = yes;
  return branch;
}

RpExpr *rp_make_test(RpModule *module, RpPosition position, RpPrimopId primop, RpAtoms args,
                     RpExpr *yes, RpExpr *no) {
  RpVar *condition = rp_var_new(module, "_", RP_REP_WORD);
  return rp_bind_var(module, condition, rp_make_primop(module, position, primop, args),
                     rp_make_if(module, rp_make_atom(condition), yes, no));
}

RpExpr *rp_evaluate_in_place(RpModule *module, const RpBinding *thunk, RpExpr *body) {
  thunk->var->binding = nullptr;
  thunk->var->rep = RP_REP_EVALUATED;
  return rp_bind_var(module, thunk->var, thunk->body, body);
}

void rp_hoist_lets(RpModule *module, const RpExpr *code) {
  for (; code && code->kind == RP_EXPR_LET; code = code->body) {
    RP_FOR_EACH(binding, code->bindings) {
      binding->kind = rp_is_thunk(binding) ? RP_BINDING_THUNK : binding->kind;
      binding->var->module = module->name;
      g_ptr_array_add(module->bindings, binding);
    }
  }
}

RpBinding *rp_split_off_worker(RpModule *module, RpBinding *function) {
  RpVar *var = rp_var_new(module, function->var->name, RP_REP_EVALUATED);
  var->module = function->var->module;
  RpBinding *worker = rp_binding_new(module, RP_BINDING_FUNCTION, var, function->position);
  worker->params = function->params;
  worker->body = function->body;

  function->params = rp_copy_vars(module, worker->params);
  function->body = rp_make_call(module, function->position, rp_make_atom(var),
                                rp_make_atoms(module, function->params));
  return worker;
}
