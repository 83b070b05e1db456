// A demanded parameter becomes strict, and a demanded thunk is evaluated in place: Note [Demand].
#include "stg/optimise/worker_wrapper/plan.h"

static void plan_parameters(RpWorkerPlan *plan, RpBindings group, bool is_recursive) {
  RP_FOR_EACH(function, group) {
    // A join point would need an evaluation at each jump, which is profitable only in a loop. A
    // wrapper is profitable only if it is static and some call bypasses it.
    if (function->kind == RP_BINDING_JOIN
            ? !is_recursive
            : rp_escapes(plan->usage, function) &&
                  !(function->var->module && plan->usage[function->var->id].call_count))
      continue;
    RP_FOR_EACH(param, function->params) {
      plan->conventions[param->id].is_strict =
          param->rep == RP_REP_POINTER && !plan->demands.lazy[param->id];
    }
  }
}

typedef struct Search {
  RpWorkerPlan *plan;
  GPtrArray *thunks; // the slots of the lets of demanded thunks, innermost first
} Search;

static void find_demands(RpExpr **slot, void *context) {
  const Search *search = context;
  RpDemands *demands = &search->plan->demands;
  RpExpr *expr = *slot;
  rp_visit_children(expr, find_demands, context);
  if (rp_is_scope(expr))
    plan_parameters(search->plan, expr->bindings, expr->recursive);
  const RpBinding *thunk = rp_get_single_thunk(expr);
  // A thunk that can capture needs its update frame as a barrier.
  if (thunk && thunk->kind == RP_BINDING_THUNK && rp_is_demanded(demands, expr->body, thunk->var) &&
      rp_get_effect(demands, thunk->body) == RP_NO_EFFECT)
    g_ptr_array_add(search->thunks, (void *)slot);
}

void rp_plan_strict_parameters(RpWorkerPlan *plan) {
  RpOptimiser *optimiser = plan->optimiser;
  Search search = {plan, rp_arena_list_new(optimiser->scratch)};
  plan->demands = rp_analyse_demand(optimiser);
  plan_parameters(plan, rp_get_top_level(optimiser->module), true);
  rp_visit_top_level(optimiser->module, find_demands, &search);
  for (guint i = 0; i < search.thunks->len; i++) {
    RpExpr **let = (RpExpr **)search.thunks->pdata[i];
    *let = rp_evaluate_in_place(optimiser->module, (*let)->bindings.items[0], (*let)->body);
    optimiser->changes |= RP_OPT_STRICTNESS;
  }
}
