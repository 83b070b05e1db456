// Selective lambda lifting (Graf and Peyton Jones, 2019). A local function that is only called
// takes its free variables as parameters, and needs no closure. That is profitable if they fit in
// registers, and if no other closure has to capture them to make the call.

#include "stg/ir/liveness.h"
#include "stg/optimise/analysis/usage.h"

// A non-tail recursion saves each free variable in every frame, instead of one closure.
enum { MAX_FREE_VARIABLES = 3 };

// More would leave a direct call without spare registers.
constexpr uint32_t MAX_LIFTED_PARAMETERS = 6;

typedef struct Lifter {
  RpModule *module;
  RpUsage *usage;
  bool *captured; // by id: whether the variable is free in a closure
  GHashTable *lifted;
} Lifter;

static bool can_lift(const Lifter *lifter, const RpExpr *let) {
  const RpBinding *function = let->bindings.items[0];
  if (let->bindings.count > 1 || function->kind != RP_BINDING_FUNCTION ||
      rp_escapes(lifter->usage, function) || lifter->captured[function->var->id] ||
      function->free.count > MAX_FREE_VARIABLES ||
      function->free.count + function->params.count > MAX_LIFTED_PARAMETERS)
    return false;
  // A function that is passed as an argument is no longer known.
  RP_FOR_EACH(var, function->free) {
    if (rp_get_binding(rp_make_atom(var), RP_BINDING_FUNCTION))
      return false;
  }
  return function->free.count > 0;
}

// The body gets new variables for the free ones, after its recursive calls have been extended.
static void move_to_top_level(RpModule *module, RpBinding *function) {
  RpBinding closed = *function;
  closed.params = RP_CONCATENATE(module->arena, function->free, function->params);
  const RpBinding *copy = rp_clone_binding(module, &closed);
  function->params = copy->params;
  function->body = copy->body;
  function->var->module = module->name;
  g_ptr_array_add(module->bindings, function);
}

static void lift_functions(RpExpr **slot, void *context) {
  Lifter *lifter = context;
  RpModule *module = lifter->module;
  RpExpr *expr = *slot;
  RpBinding *callee =
      expr->kind == RP_EXPR_CALL ? rp_get_binding(expr->head, RP_BINDING_FUNCTION) : nullptr;
  if (g_hash_table_contains(lifter->lifted, callee)) {
    RpAtoms free = rp_make_atoms(module, callee->free);
    expr->args = RP_CONCATENATE(module->arena, free, expr->args);
  }
  bool is_lifted = expr->kind == RP_EXPR_LET && can_lift(lifter, expr);
  if (is_lifted)
    g_hash_table_add(lifter->lifted, expr->bindings.items[0]);
  rp_visit_children(expr, lift_functions, context);
  if (is_lifted) {
    move_to_top_level(module, expr->bindings.items[0]);
    *slot = expr->body;
  }
}

void rp_lift_lambdas(RpOptimiser *optimiser) {
  RpModule *module = optimiser->module;
  RpArena *arena = optimiser->scratch;
  g_autofree RpUsage *usage = rp_count_usage(optimiser);
  if (!rp_find_live_variables(module))
    return;
  Lifter lifter = {module, usage, RP_NEW(arena, bool, module->var_count), rp_arena_map_new(arena)};
  RpBindings all = rp_list_bindings(arena, rp_get_top_level(module));
  RP_FOR_EACH(binding, all) {
    for (uint32_t i = 0; binding->kind != RP_BINDING_JOIN && i < binding->free.count; i++)
      lifter.captured[binding->free.items[i]->id] = true;
  }
  // `all` starts with a copy of the top level, which lifting extends.
  rp_visit_bodies((RpBindings){all.items, module->bindings->len}, lift_functions, &lifter);
}
