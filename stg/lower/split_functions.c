#include "stg/lower/split_functions.h"

#include "stg/ir/build.h"
#include "stg/ir/liveness.h"
#include "stg/ir/query.h"

// A size counts expression nodes and the words that they store.
enum {
  MAX_UNIT_SIZE = 1000,
  MAX_UNCHECKED_SIZE = 10000,
  MIN_SPLIT_SIZE = 16,
  MAX_ALTERNATIVES = 512,
  MAX_GROUP_WORDS = 1000 * 1000,
};

typedef struct Cost {
  size_t unit;      // the size of the code in this unit and in the units that it jumps to
  size_t unchecked; // the size of the longest path to the next check
} Cost;

typedef struct Splitter {
  RpModule *module;
  GHashTable *unchecked; // from each non-recursive join point to its Cost.unchecked
} Splitter;

static void wrap_in_loop(RpModule *module, RpExpr **slot) {
  RpPosition position = (*slot)->position;
  RpVar *name = rp_var_new(module, "rest", RP_REP_POINTER);
  RpBinding *rest = rp_binding_new(module, RP_BINDING_JOIN, name, position);
  rest->body = *slot;
  *slot =
      rp_make_scope(module, RP_EXPR_JOIN, rest, rp_make_jump(module, position, name, (RpAtoms){0}));
  (*slot)->recursive = true;
}

static Cost split_expr(Splitter *splitter, RpExpr **slot);

static Cost split_if_too_large(Splitter *splitter, RpExpr **slot, Cost cost, size_t max_size) {
  if (cost.unit <= max_size && cost.unchecked <= MAX_UNCHECKED_SIZE)
    return cost;
  wrap_in_loop(splitter->module, slot);
  return (Cost){1, 1};
}

static Cost add_branch_cost(Cost sum, Cost branch) {
  return (Cost){sum.unit + branch.unit, MAX(sum.unchecked, branch.unchecked)};
}

static Cost split_alternatives(Splitter *splitter, RpAlternatives alternatives) {
  g_autofree Cost *costs = g_new(Cost, alternatives.count + 1);
  Cost sum = {0};
  for (uint32_t i = 0; i < alternatives.count; i++) {
    costs[i] = split_expr(splitter, &alternatives.items[i].body);
    sum = add_branch_cost(sum, costs[i]);
  }
  if (sum.unit <= 2 * MAX_UNIT_SIZE)
    return sum;
  sum = (Cost){0};
  for (uint32_t i = 0; i < alternatives.count; i++)
    sum = add_branch_cost(
        sum, split_if_too_large(splitter, &alternatives.items[i].body, costs[i], MIN_SPLIT_SIZE));
  return sum;
}

// Moves the alternatives after the first MAX_ALTERNATIVES to a new switch in the default branch.
static void split_switch(RpModule *module, RpExpr *expr) {
  RpExpr *overflow_switch = rp_arena_copy(module->arena, expr, sizeof *expr);
  overflow_switch->alternatives.items += MAX_ALTERNATIVES;
  overflow_switch->alternatives.count -= MAX_ALTERNATIVES;
  expr->alternatives.count = MAX_ALTERNATIVES;
  expr->body = overflow_switch;
  wrap_in_loop(module, &expr->body);
}

static size_t count_group_words(RpBindings group) {
  size_t words = 0;
  RP_FOR_EACH(binding, group) {
    words += 1 + (binding->body ? MAX(binding->free.count, 1) : binding->fields.count);
  }
  return words;
}

// Returns the size that the bindings of `expr` add to the enclosing unit.
static size_t split_bindings(Splitter *splitter, const RpExpr *expr) {
  Cost last_cost = {0};
  RP_FOR_EACH(binding, expr->bindings) {
    if (binding->body)
      last_cost = split_expr(splitter, &binding->body);
  }
  if (expr->kind == RP_EXPR_JOIN && !expr->recursive)
    g_hash_table_insert(splitter->unchecked, expr->bindings.items[0]->var,
                        GSIZE_TO_POINTER(last_cost.unchecked));
  if (expr->kind == RP_EXPR_JOIN)
    return expr->recursive ? 0 : last_cost.unit;
  size_t words = count_group_words(expr->bindings);
  if (words > MAX_GROUP_WORDS)
    rp_report_module_limit(splitter->module, expr->bindings.items[0]->position,
                           "words in bindings that refer to each other", MAX_GROUP_WORDS);
  return words;
}

static Cost split_expr(Splitter *splitter, RpExpr **slot) {
  RpExpr *expr = *slot;
  if (expr->kind == RP_EXPR_SWITCH && expr->alternatives.count > MAX_ALTERNATIVES)
    split_switch(splitter->module, expr);
  Cost cost = expr->body ? split_expr(splitter, &expr->body) : (Cost){0};
  size_t node_size = 1 + expr->args.count;
  switch (expr->kind) {
  case RP_EXPR_LET:
  case RP_EXPR_JOIN:
    node_size += split_bindings(splitter, expr);
    break;
  case RP_EXPR_BIND:
    node_size += expr->bound->args.count;
    if (expr->bound->body)
      node_size += split_expr(splitter, &expr->bound->body).unchecked;
    if (expr->bound->kind != RP_EXPR_EVAL && !rp_is_inline_operation(expr->bound))
      cost = (Cost){0};
    break;
  case RP_EXPR_SWITCH:
    cost = add_branch_cost(cost, split_alternatives(splitter, expr->alternatives));
    break;
  case RP_EXPR_JUMP:
    cost.unchecked = GPOINTER_TO_SIZE(g_hash_table_lookup(splitter->unchecked, expr->head.var));
    break;
  default:
    break;
  }
  return split_if_too_large(
      splitter, slot, (Cost){cost.unit + node_size, cost.unchecked + node_size}, MAX_UNIT_SIZE);
}

// The body of a control primop receives its live variables in registers. When there are more than
// RP_MAX_ARITY, this function turns the body into a closure.
static RpBinding *outline_control_body(RpModule *module, RpExpr *control) {
  RpVar *name = rp_var_new(module, "rest", RP_REP_POINTER);
  RpBinding *rest = rp_binding_new(module, RP_BINDING_FUNCTION, name, control->position);
  RpVars void_params = rp_wrap_var(module, rp_var_new(module, "_", RP_REP_VOID));
  rest->params = control->vars.count ? control->vars : void_params;
  rest->body = control->body;
  control->vars = rp_copy_vars(module, control->vars);
  control->body =
      rp_make_call(module, control->position, rp_make_atom(name),
                   rp_make_atoms(module, control->vars.count ? control->vars : void_params));
  control->live.count = 0;
  return rest;
}

static void outline_wide_control_bodies(RpExpr **slot, void *module) {
  RpExpr *control = (*slot)->kind == RP_EXPR_BIND ? (*slot)->bound : *slot;
  if (control->kind == RP_EXPR_CONTROL && control->live.count > RP_MAX_ARITY)
    *slot = rp_make_scope(module, RP_EXPR_LET, outline_control_body(module, control), *slot);
  rp_visit_children(*slot, outline_wide_control_bodies, module);
}

static void split_top_level(RpExpr **body, void *splitter) {
  split_expr(splitter, body);
}

// Recomputes live variables if `visit` changed the module. Every change increases `var_count`.
static bool visit_and_update_liveness(RpModule *module, void (*visit)(RpExpr **, void *),
                                      void *context) {
  uint32_t var_count = module->var_count;
  rp_visit_top_level(module, visit, context);
  return !module->limit_error && (module->var_count == var_count || rp_find_live_variables(module));
}

bool rp_split_functions(RpModule *module) {
  if (!rp_find_live_variables(module) ||
      !visit_and_update_liveness(module, outline_wide_control_bodies, module))
    return false;
  g_autoptr(GHashTable) unchecked = g_hash_table_new(nullptr, nullptr);
  return visit_and_update_liveness(module, split_top_level, &(Splitter){module, unchecked});
}
