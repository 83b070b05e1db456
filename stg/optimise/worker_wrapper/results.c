// Constructed product results (Baker-Finch, Glynn and Peyton Jones, 2004): chooses the functions
// that return the fields of a constructor instead of the object.
//
// A tail call must remain one, so a function is chosen only together with all its tail callees. A
// function that is not chosen may lose a tail call, but no loop can run through that call.
#include <string.h>

#include "stg/optimise/worker_wrapper/plan.h"

enum { MAX_FIELDS = 4 };

typedef struct Function {
  const RpConstructor *result; // NULL if it cannot be unboxed
  bool allocates;              // whether it, or one of its tail callees, allocates the result
  RpBindings tail_callers, tail_callees;
} Function;

typedef struct Analysis {
  RpWorkerPlan *plan;
  Function *functions; // by id
  GHashTable *callees; // from a variable to the function whose result it is
  RpBinding *current;
} Analysis;

static void analyse_tail(RpExpr **slot, void *context) {
  Analysis *analysis = context;
  const RpWorkerPlan *plan = analysis->plan;
  const RpExpr *tail = *slot;
  Function *function = &analysis->functions[analysis->current->var->id];
  if (rp_get_leaf_value(plan->sccp, tail).kind == RP_NO_VALUE)
    return;
  RpBinding *callee = rp_is_exact_call(tail) ? rp_get_callee(tail) : nullptr;
  if (callee && rp_get_result_value(plan->sccp, callee).constructor == function->result) {
    RP_APPEND(plan->optimiser->scratch, function->tail_callees, callee);
    RP_APPEND(plan->optimiser->scratch, analysis->functions[callee->var->id].tail_callers,
              analysis->current);
  } else if (tail->kind == RP_EXPR_RETURN) {
    const RpBinding *object = rp_get_binding(tail->args.items[0], RP_BINDING_CONSTRUCTOR);
    bool allocates = object && !object->var->module;
    function->allocates |= allocates;
    // An object with another use would be allocated twice, and might be the key of a weak pointer.
    if (allocates && plan->usage[object->var->id].use_count > 1)
      function->result = nullptr;
  } else {
    function->result = nullptr;
  }
}

static void analyse_function(Analysis *analysis, RpBinding *binding) {
  RpKnownValue result = rp_get_result_value(analysis->plan->sccp, binding);
  size_t field_count = result.constructor ? strlen(result.constructor->fields) : 0;
  // Only the wrapper of a top-level function needs no allocation.
  if (result.lazy || !field_count || field_count > MAX_FIELDS ||
      (rp_escapes(analysis->plan->usage, binding) && !binding->var->module))
    return;
  analysis->functions[binding->var->id].result = result.constructor;
  analysis->current = binding;
  rp_visit_tails(&binding->body, analyse_tail, analysis);
}

static void propagate_to_callers(Function *functions, const Function *callee) {
  RP_FOR_EACH(binding, callee->tail_callers) {
    Function *caller = &functions[binding->var->id];
    if (callee->result ? caller->allocates || !callee->allocates : !caller->result)
      continue;
    if (callee->result)
      caller->allocates = true;
    else
      caller->result = nullptr;
    propagate_to_callers(functions, caller);
  }
}

static void choose_function(const Analysis *analysis, const RpBinding *binding) {
  const Function *function = &analysis->functions[binding->var->id];
  if (analysis->plan->conventions[binding->var->id].unboxed)
    return;
  analysis->plan->conventions[binding->var->id].unboxed = function->result;
  RP_FOR_EACH(callee, function->tail_callees) {
    choose_function(analysis, callee);
  }
}

// Unboxing is profitable if a caller matches the result.
static void find_matched_results(RpExpr **slot, void *context) {
  const Analysis *analysis = context;
  RpExpr *expr = *slot;
  if (expr->kind == RP_EXPR_BIND && expr->vars.count == 1 && rp_is_exact_call(expr->bound))
    g_hash_table_insert(analysis->callees, expr->vars.items[0], rp_get_callee(expr->bound));
  const RpBinding *callee = expr->kind == RP_EXPR_SWITCH
                                ? g_hash_table_lookup(analysis->callees, rp_get_var(expr->head))
                                : nullptr;
  if (callee && analysis->functions[callee->var->id].result &&
      analysis->functions[callee->var->id].allocates)
    choose_function(analysis, callee);
  rp_visit_children(expr, find_matched_results, context);
}

void rp_plan_unboxed_results(RpWorkerPlan *plan) {
  RpArena *arena = plan->optimiser->scratch;
  RpModule *module = plan->optimiser->module;
  Analysis analysis = {plan, RP_NEW(arena, Function, module->var_count), rp_arena_map_new(arena),
                       nullptr};
  RP_FOR_EACH(binding, plan->bindings) {
    analyse_function(&analysis, binding);
  }
  RP_FOR_EACH(binding, plan->bindings) {
    propagate_to_callers(analysis.functions, &analysis.functions[binding->var->id]);
  }
  rp_visit_top_level(module, find_matched_results, &analysis);
}
