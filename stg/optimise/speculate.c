// Evaluates a cheap thunk instead of allocating it. A total thunk is always evaluated
// (`speculate`). One that is cheap on some path is tried at run time (`attempt`): Note [Dynamic
// speculation].
#include "stg/ir/cost.h"
#include "stg/optimise/passes.h"

// The variable that a thunk would evaluate last can replace the thunk.
static void return_unevaluated(RpExpr **tail, void *module) {
  if ((*tail)->kind == RP_EXPR_EVAL)
    *tail = rp_make_result(module, (*tail)->position, (*tail)->head);
}

static void speculate_thunk(RpExpr **slot, void *context) {
  RpOptimiser *optimiser = context;
  RpExpr *let = *slot;
  rp_visit_children(let, speculate_thunk, context);
  RpBinding *thunk = rp_get_single_thunk(let);
  if (!thunk)
    return;
  RpCost cost = rp_estimate_cost(thunk->body, optimiser->checked);
  let->is_speculative = cost.has_cheap_path && optimiser->requested & RP_OPT_ATTEMPT;
  if (!cost.is_total || !(optimiser->requested & RP_OPT_SPECULATE))
    return;
  rp_visit_tails(&thunk->body, return_unevaluated, optimiser->module);
  thunk->var->binding = nullptr;
  *slot = rp_bind_var(optimiser->module, thunk->var, thunk->body, let->body);
  optimiser->changes |= RP_OPT_SPECULATE;
}

void rp_speculate_thunks(RpOptimiser *optimiser) {
  rp_visit_top_level(optimiser->module, speculate_thunk, optimiser);
}
