// The worker/wrapper transformation (Gill and Hutton, 2009). Three analyses fill in one plan of new
// calling conventions, and split.c rewrites the functions and their calls to match it.
#pragma once

#include "stg/optimise/analysis/demand.h"
#include "stg/optimise/analysis/sccp.h"
#include "stg/optimise/analysis/usage.h"

typedef struct RpConvention {
  bool is_strict;               // for a parameter: callers evaluate it
  const RpConstructor *unboxed; // for a parameter or a function's result: its fields replace it
} RpConvention;

typedef struct RpWorkerPlan {
  RpOptimiser *optimiser;
  RpUsage *usage;
  RpBindings bindings;       // all of the module, local ones too
  RpConvention *conventions; // by the id of a parameter or function
  RpDemands demands;         // only for `strictness`
  RpSccp *sccp;              // only for `unbox` and `results`
} RpWorkerPlan;

void rp_plan_strict_parameters(RpWorkerPlan *plan);
void rp_plan_unboxed_parameters(RpWorkerPlan *plan);
void rp_plan_unboxed_results(RpWorkerPlan *plan);

// The switch on `param`, if `body` starts with single-alternative switches that include it; or
// NULL.
const RpExpr *rp_find_initial_match(const RpExpr *body, const RpVar *param);
