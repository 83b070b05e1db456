#include "stg/ir/query.h"

#include <string.h>

#include "stg/util/containers.h"

void rp_visit_bodies(RpBindings group, RpVisitor *visit, void *context) {
  RP_FOR_EACH(binding, group) {
    if (binding->body)
      visit(&binding->body, context);
  }
}

void rp_visit_children(RpExpr *expr, RpVisitor *visit, void *context) {
  if (rp_is_scope(expr)) {
    rp_visit_bodies(expr->bindings, visit, context);
  } else if (expr->kind == RP_EXPR_BIND) {
    visit(&expr->bound, context);
  } else if (expr->kind == RP_EXPR_SWITCH) {
    for (uint32_t i = 0; i < expr->alternatives.count; i++)
      visit(&expr->alternatives.items[i].body, context);
  }
  if (expr->body)
    visit(&expr->body, context);
}

void rp_visit_top_level(RpModule *module, RpVisitor *visit, void *context) {
  rp_visit_bodies(rp_get_top_level(module), visit, context);
}

void rp_visit_tails(RpExpr **slot, RpVisitor *visit, void *context) {
  RpExpr *expr = *slot;
  if (expr->kind == RP_EXPR_JOIN) {
    RP_FOR_EACH(join, expr->bindings) {
      rp_visit_tails(&join->body, visit, context);
    }
  } else if (expr->kind == RP_EXPR_SWITCH) {
    for (uint32_t i = 0; i < expr->alternatives.count; i++)
      rp_visit_tails(&expr->alternatives.items[i].body, visit, context);
  } else if (expr->kind != RP_EXPR_LET && expr->kind != RP_EXPR_BIND) {
    if (expr->kind != RP_EXPR_JUMP)
      visit(slot, context);
    return;
  }
  if (expr->body)
    rp_visit_tails(&expr->body, visit, context);
}

static void visit_list(RpAtoms atoms, RpAtomVisitor *visit, void *context) {
  for (uint32_t i = 0; i < atoms.count; i++)
    visit(&atoms.items[i], context);
}

void rp_visit_atoms(RpExpr *expr, RpAtomVisitor *visit, void *context) {
  if (rp_has_head(expr))
    visit(&expr->head, context);
  visit_list(expr->args, visit, context);
  if (expr->kind != RP_EXPR_LET)
    return;
  RP_FOR_EACH(binding, expr->bindings) {
    visit_list(binding->fields, visit, context);
  }
}

typedef struct AtomVisitor {
  RpAtomVisitor *visit;
  void *context;
} AtomVisitor;

static void visit_atoms_below(RpExpr **slot, void *context) {
  const AtomVisitor *visitor = context;
  rp_visit_atoms(*slot, visitor->visit, visitor->context);
  rp_visit_children(*slot, visit_atoms_below, context);
}

void rp_visit_all_atoms(RpBinding *binding, RpAtomVisitor *visit, void *context) {
  visit_list(binding->fields, visit, context);
  if (binding->body)
    visit_atoms_below(&binding->body, &(AtomVisitor){visit, context});
}

static void append_bindings(GPtrArray *list, RpBindings group) {
  RP_FOR_EACH(binding, group) {
    g_ptr_array_add(list, binding);
  }
}

static void list_local_bindings(RpExpr **slot, void *list) {
  if (rp_is_scope(*slot))
    append_bindings(list, (*slot)->bindings);
  rp_visit_children(*slot, list_local_bindings, list);
}

RpBindings rp_list_bindings(RpArena *arena, RpBindings group) {
  GPtrArray *list = rp_arena_list_new(arena);
  append_bindings(list, group);
  rp_visit_bodies(group, list_local_bindings, list);
  return rp_view_bindings(list);
}

RpBinding *rp_get_callee(const RpExpr *expr) {
  RpBinding *function = expr->kind == RP_EXPR_CALL && !expr->is_slow_path
                            ? rp_get_definition(expr->head, RP_BINDING_FUNCTION)
                            : nullptr;
  if (!function || function->params.count != expr->args.count)
    return nullptr;
  for (uint32_t i = 0; i < expr->args.count; i++)
    if (!rp_atom_fits(expr->args.items[i], function->params.items[i]->rep))
      return nullptr;
  return function;
}

RpBinding *rp_get_target(const RpExpr *expr) {
  return expr->kind == RP_EXPR_JUMP ? expr->head.var->binding : rp_get_callee(expr);
}

bool rp_is_exact_call(const RpExpr *expr) {
  return rp_get_callee(expr) && expr->head.var->binding;
}

const char *rp_get_var_reps(RpArena *arena, RpVars vars) {
  char *reps = RP_NEW(arena, char, vars.count + 1);
  for (uint32_t i = 0; i < vars.count; i++)
    reps[i] = (char)vars.items[i]->rep;
  return reps;
}

const char *rp_get_atom_reps(RpArena *arena, RpAtoms atoms) {
  char *reps = RP_NEW(arena, char, atoms.count + 1);
  for (uint32_t i = 0; i < atoms.count; i++)
    reps[i] = (char)rp_get_lazy_rep(rp_get_rep(atoms.items[i]));
  return reps;
}

const char *rp_get_known_params(RpArena *arena, RpAtom function) {
  const RpBinding *binding = rp_get_binding(function, RP_BINDING_FUNCTION);
  if (binding)
    return rp_get_var_reps(arena, binding->params);
  return function.kind == RP_ATOM_VAR ? function.var->imported_params : nullptr;
}

const char *rp_get_operation_results(RpArena *arena, const RpExpr *expr) {
  if (expr->kind == RP_EXPR_FOREIGN)
    return expr->foreign->results;
  if (expr->kind != RP_EXPR_PRIMOP || !rp_primop_has_known_results(expr->primop))
    return nullptr;
  char *reps = rp_arena_copy(arena, expr->primop->results, strlen(expr->primop->results) + 1);
  for (char *rep = reps; *rep; rep++)
    *rep = (char)rp_get_operand_rep(*rep);
  return reps;
}

bool rp_is_inline_operation(const RpExpr *expr) {
  if (expr->kind == RP_EXPR_FOREIGN)
    return expr->foreign->style == RP_FOREIGN_UNSAFE;
  return expr->kind == RP_EXPR_PRIMOP && expr->primop->style <= RP_STYLE_ALLOCATES;
}

bool rp_never_returns(const RpExpr *expr) {
  return expr->kind == RP_EXPR_FAIL ||
         (expr->kind == RP_EXPR_PRIMOP && rp_primop_never_returns(expr->primop));
}

// The variable that `expr` only evaluates or returns, or NULL.
static const RpVar *find_forwarded_variable(const RpExpr *expr) {
  const RpVar *value = rp_get_eval_result(expr);
  if (value)
    return find_forwarded_variable(expr->body) == value ? rp_get_var(expr->bound->head) : nullptr;
  if (expr->kind == RP_EXPR_RETURN && expr->args.count == 1)
    return rp_get_var(expr->args.items[0]);
  return expr->kind == RP_EXPR_EVAL ? rp_get_var(expr->head) : nullptr;
}

RpSelection rp_find_selection(const RpExpr *body) {
  const RpVar *value = rp_get_eval_result(body);
  const RpExpr *match = value ? body->body : body;
  if (match->kind != RP_EXPR_SWITCH || (value && rp_get_var(match->head) != value))
    return (RpSelection){0};
  const RpVar *scrutinee = rp_get_var(value ? body->bound->head : match->head);
  RP_FOR_EACH(alternative, match->alternatives) {
    const RpVar *field = find_forwarded_variable(alternative.body);
    for (uint32_t i = 0; i < alternative.fields.count; i++)
      if (alternative.fields.items[i] == field && rp_rep_is_pointer(field->rep))
        return (RpSelection){scrutinee, alternative.constructor, i};
  }
  return (RpSelection){0};
}

typedef struct Size {
  uint32_t size;
  uint32_t limit;
} Size;

static void add_size(RpExpr **slot, void *context) {
  Size *total = context;
  RpExpr *expr = *slot;
  total->size += 1 + expr->args.count;
  if (expr->kind == RP_EXPR_SWITCH)
    total->size += expr->alternatives.count;
  if (total->size > total->limit)
    return;
  if (expr->kind == RP_EXPR_LET) {
    RP_FOR_EACH(binding, expr->bindings) {
      total->size += binding->fields.count;
    }
  }
  rp_visit_children(expr, add_size, context);
}

uint32_t rp_measure_expr(const RpExpr *expr, uint32_t limit) {
  Size total = {0, limit};
  add_size((RpExpr **)&expr, &total);
  return MIN(total.size, limit + 1);
}

bool rp_contains_var(RpAtoms atoms, const RpVar *var) {
  RP_FOR_EACH(atom, atoms) {
    if (rp_get_var(atom) == var)
      return true;
  }
  return false;
}

// `context` points to the variable to find, and is set to NULL when a use is found.
static void find_use(RpExpr **slot, void *context) {
  const RpVar **target = context;
  RpExpr *expr = *slot;
  if (!*target)
    return;
  bool found = (rp_has_head(expr) && rp_get_var(expr->head) == *target) ||
               rp_contains_var(expr->args, *target);
  if (expr->kind == RP_EXPR_LET) {
    RP_FOR_EACH(binding, expr->bindings) {
      found |= rp_contains_var(binding->fields, *target);
    }
  }
  if (found)
    *target = nullptr;
  rp_visit_children(expr, find_use, context);
}

bool rp_uses_var(const RpExpr *expr, const RpVar *var) {
  find_use((RpExpr **)&expr, (void *)&var);
  return !var;
}

static void find_capture(RpExpr **slot, void *target) {
  RpExpr *expr = *slot;
  if (expr->kind != RP_EXPR_LET) {
    rp_visit_children(expr, find_capture, target);
    return;
  }
  rp_visit_bodies(expr->bindings, find_use, target);
  find_capture(&expr->body, target);
}

bool rp_captures_var(const RpExpr *expr, const RpVar *var) {
  find_capture((RpExpr **)&expr, (void *)&var);
  return !var;
}
