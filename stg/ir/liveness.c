#include "stg/ir/liveness.h"

#include "stg/ir/query.h"

// Each frame has a layout of its own, so many calls among many variables cost their product.
enum { MAX_TOTAL_MEMBERS = 20 * 1000 * 1000 };

// One set serves the whole walk: it is empty whenever a subexpression is started.
typedef struct Set {
  RpModule *module;
  RpVar **members;
  uint32_t *index_of; // by id; valid if the member there is that variable
  uint32_t count;
  const RpBinding *declaration; // the top-level binding that is being walked
  size_t total_members;         // the sum of the sizes of its sets
} Set;

static bool contains(const Set *set, const RpVar *var) {
  uint32_t index = set->index_of[var->id];
  return index < set->count && set->members[index] == var;
}

static void add_var(Set *set, RpVar *var) {
  if (!var || var->module || var->rep == RP_REP_VOID || contains(set, var))
    return;
  set->index_of[var->id] = set->count;
  set->members[set->count++] = var;
}

static void remove_var(Set *set, const RpVar *var) {
  if (!contains(set, var))
    return;
  RpVar *last = set->members[--set->count];
  set->index_of[last->id] = set->index_of[var->id];
  set->members[set->index_of[last->id]] = last;
}

static void add_vars(Set *set, RpVars vars) {
  RP_FOR_EACH(var, vars) {
    add_var(set, var);
  }
}

static void remove_vars(Set *set, RpVars vars) {
  RP_FOR_EACH(var, vars) {
    remove_var(set, var);
  }
}

static void add_atoms(Set *set, RpAtoms atoms) {
  RP_FOR_EACH(atom, atoms) {
    add_var(set, rp_get_var(atom));
  }
}

void rp_report_live_variable_limit(RpModule *module, RpPosition position) {
  rp_report_module_limit(module, position, "variables are live at once", RP_MAX_LIVE_VARIABLES);
}

// Returns the members, and empties the set.
static RpVars take_vars(Set *set) {
  set->total_members += set->count;
  if (set->count > RP_MAX_LIVE_VARIABLES)
    rp_report_live_variable_limit(set->module, set->declaration->position);
  if (set->total_members > MAX_TOTAL_MEMBERS)
    rp_report_module_limit(
        set->module, set->declaration->position,
        "live variables, summed over this declaration's closures, calls and branches",
        MAX_TOTAL_MEMBERS);
  if (set->module->limit_error)
    set->count = 0;
  RpVars vars = {
      rp_arena_copy(set->module->arena, (const void *)set->members, set->count * sizeof(RpVar *)),
      set->count};
  set->count = 0;
  return vars;
}

static void extend_reach(RpVars vars, RpJoinReach reach) {
  RP_FOR_EACH(var, vars) {
    if (var->binding && var->binding->kind == RP_BINDING_JOIN)
      var->binding->reach = MAX(var->binding->reach, reach);
  }
}

static void find_live(Set *set, RpExpr *expr);

static void find_free(Set *set, RpBinding *binding) {
  if (binding->body)
    find_live(set, binding->body);
  add_atoms(set, binding->fields);
  remove_vars(set, binding->params);
  remove_var(set, binding->var);
  binding->free = take_vars(set);
}

static void find_in_let(Set *set, RpExpr *expr) {
  RP_FOR_EACH(binding, expr->bindings) {
    find_free(set, binding);
  }
  find_live(set, expr->body);
  RP_FOR_EACH(binding, expr->bindings) {
    add_vars(set, binding->free);
  }
  RP_FOR_EACH(binding, expr->bindings) {
    remove_var(set, binding->var);
  }
}

// The join points of a group get the same free variables and the same reach.
static void find_in_join(Set *set, RpExpr *expr) {
  RP_FOR_EACH(join, expr->bindings) {
    join->reach = RP_REACH_DIRECT;
  }
  RP_FOR_EACH(join, expr->bindings) {
    find_free(set, join);
    expr->size += join->body->size;
  }
  RpJoinReach loop_reach = RP_REACH_EVALUATION;
  RP_FOR_EACH(join, expr->bindings) {
    add_vars(set, join->free);
    loop_reach = MAX(loop_reach, join->reach);
  }
  RP_FOR_EACH(join, expr->bindings) {
    remove_var(set, join->var);
  }
  RpVars free = take_vars(set);
  find_live(set, expr->body);
  RP_FOR_EACH(join, expr->bindings) {
    join->free = free;
    // A loop has safepoints, so it is always a separate unit, however it is entered.
    if (expr->recursive)
      join->reach = loop_reach;
    extend_reach(free, join->reach);
    remove_var(set, join->var);
  }
  add_vars(set, free);
}

static void find_in_bind(Set *set, RpExpr *expr) {
  RpExpr *bound = expr->bound;
  find_live(set, bound);
  expr->size += bound->size;
  RpVars used = take_vars(set);
  find_live(set, expr->body);
  remove_vars(set, expr->vars);
  if (!rp_is_inline_operation(bound)) {
    expr->live = take_vars(set);
    extend_reach(expr->live, bound->kind == RP_EXPR_EVAL ? RP_REACH_EVALUATION : RP_REACH_CALL);
    add_vars(set, expr->live);
  }
  add_vars(set, used);
}

static void find_in_switch(Set *set, RpExpr *expr) {
  g_autofree RpVars *used = g_new(RpVars, expr->alternatives.count + 1);
  for (uint32_t i = 0; i < expr->alternatives.count; i++) {
    RpAlternative *alternative = &expr->alternatives.items[i];
    find_live(set, alternative->body);
    expr->size += alternative->body->size;
    remove_vars(set, alternative->fields);
    used[i] = take_vars(set);
  }
  if (expr->body)
    find_live(set, expr->body);
  for (uint32_t i = 0; i < expr->alternatives.count; i++)
    add_vars(set, used[i]);
}

static void find_live(Set *set, RpExpr *expr) {
  expr->size = 1;
  if (expr->kind == RP_EXPR_LET) {
    find_in_let(set, expr);
  } else if (expr->kind == RP_EXPR_JOIN) {
    find_in_join(set, expr);
  } else if (expr->kind == RP_EXPR_BIND) {
    find_in_bind(set, expr);
  } else if (expr->kind == RP_EXPR_SWITCH) {
    find_in_switch(set, expr);
  } else if (expr->kind == RP_EXPR_CONTROL) {
    find_live(set, expr->body);
    remove_vars(set, expr->vars);
    expr->live = take_vars(set);
    add_vars(set, expr->live);
  }
  if (expr->body)
    expr->size += expr->body->size;
  if (rp_has_head(expr))
    add_var(set, rp_get_var(expr->head));
  add_atoms(set, expr->args);
}

bool rp_find_live_variables(RpModule *module) {
  g_autofree RpVar **members = g_new(RpVar *, module->var_count + 1);
  g_autofree uint32_t *index_of = g_new0(uint32_t, module->var_count + 1);
  Set set = {.module = module, .members = members, .index_of = index_of};
  RP_FOR_EACH(binding, rp_get_top_level(module)) {
    set.declaration = binding;
    set.total_members = 0;
    find_free(&set, binding);
  }
  return !module->limit_error;
}
