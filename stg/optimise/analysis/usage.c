#include "stg/optimise/analysis/usage.h"

typedef struct Counter {
  RpUsage *usage;
  GPtrArray *reached; // top-level bindings, in the order that they are counted
  GPtrArray **queue;  // by id: the same for the group of a local binding, while that is counted
  bool checked;
  uint32_t size;
} Counter;

static void add_use(Counter *counter, const RpVar *var) {
  if (!var || counter->usage[var->id].use_count++)
    return;
  GPtrArray *queue = var->module && var->binding ? counter->reached : counter->queue[var->id];
  if (queue)
    g_ptr_array_add(queue, var->binding);
}

static void count_atoms(Counter *counter, RpAtoms atoms) {
  counter->size += atoms.count;
  RP_FOR_EACH(atom, atoms) {
    add_use(counter, rp_get_var(atom));
  }
}

static bool is_dead_bind(const Counter *counter, const RpExpr *bind) {
  RP_FOR_EACH(var, bind->vars) {
    if (counter->usage[var->id].use_count)
      return false;
  }
  const RpExpr *bound = bind->bound;
  if (bound->kind != RP_EXPR_PRIMOP || bound->primop->style != RP_STYLE_PURE)
    return false;
  if (!counter->checked)
    return true;
  for (const char *letter = bound->primop->arguments; *letter; letter++)
    if (g_ascii_isupper(*letter))
      return false;
  return !rp_primop_has_guard(bound->primop);
}

// Removes the unused bindings from the list, and returns the new count.
static uint32_t remove_unused(const Counter *counter, RpBindings bindings) {
  uint32_t kept = 0;
  RP_FOR_EACH(binding, bindings) {
    if (counter->usage[binding->var->id].use_count)
      bindings.items[kept++] = binding;
  }
  return kept;
}

static void count_expr(RpExpr **slot, void *context);

static void count_binding(Counter *counter, RpBinding *binding) {
  uint32_t before = counter->size;
  if (binding->body)
    count_expr(&binding->body, counter);
  count_atoms(counter, binding->fields);
  counter->usage[binding->var->id].size = counter->size - before;
}

// Counting one member of a recursive group may make other members live.
static void count_group(Counter *counter, RpExpr *scope) {
  uint32_t self_use_count = 0;
  g_autoptr(GPtrArray) queue = g_ptr_array_new();
  RP_FOR_EACH(binding, scope->bindings) {
    if (counter->usage[binding->var->id].use_count)
      g_ptr_array_add(queue, binding);
    counter->queue[binding->var->id] = queue;
  }
  for (guint i = 0; i < queue->len; i++) {
    RpBinding *binding = queue->pdata[i];
    const RpUsage *usage = &counter->usage[binding->var->id];
    uint32_t before = usage->use_count;
    count_binding(counter, binding);
    self_use_count = usage->use_count - before;
  }
  scope->bindings.count = remove_unused(counter, scope->bindings);
  scope->recursive = scope->bindings.count > 1 || self_use_count;
}

// The body of a scope is counted first, so that dead bindings are never counted.
static void count_expr(RpExpr **slot, void *context) {
  Counter *counter = context;
  RpExpr *expr = *slot;
  if (rp_is_scope(expr)) {
    count_expr(&expr->body, counter);
    count_group(counter, expr);
    if (!expr->bindings.count)
      *slot = expr->body;
  } else if (expr->kind == RP_EXPR_BIND) {
    count_expr(&expr->body, counter);
    if (is_dead_bind(counter, expr))
      *slot = expr->body;
    else
      count_expr(&expr->bound, counter);
    return;
  } else {
    rp_visit_children(expr, count_expr, counter);
  }
  counter->size++;
  count_atoms(counter, expr->args);
  if (rp_has_head(expr) && expr->head.kind == RP_ATOM_VAR) {
    add_use(counter, expr->head.var);
    counter->usage[expr->head.var->id].call_count +=
        expr->kind == RP_EXPR_JUMP || rp_is_exact_call(expr);
  }
  if (expr->kind == RP_EXPR_JUMP && expr->args.count == 1 && rp_is_known_value(expr->args.items[0]))
    counter->usage[expr->head.var->id].has_known_argument = true;
}

RpUsage *rp_count_usage(const RpOptimiser *optimiser) {
  RpModule *module = optimiser->module;
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  g_autofree GPtrArray **queue = g_new0(GPtrArray *, module->var_count + 1);
  Counter counter = {g_new0(RpUsage, module->var_count + 1), reached, queue, optimiser->checked, 0};
  // A reference from outside the module counts as a use that is not a call.
  RP_FOR_EACH(binding, rp_get_top_level(module)) {
    if (binding->exported)
      add_use(&counter, binding->var);
  }
  add_use(&counter, module->runtime_error);
  for (guint i = 0; i < reached->len; i++)
    count_binding(&counter, reached->pdata[i]);
  g_ptr_array_set_size(module->bindings, (gint)remove_unused(&counter, rp_get_top_level(module)));
  return counter.usage;
}
