// Infers the constructor of each variable and result, and whether it is evaluated.
//
// Note [Constant propagation]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~
// This is sparse conditional constant propagation (Wegman and Zadeck, 1991), across the functions
// of a module and into unfoldings. It is optimistic, so it finds that a loop variable which starts
// as an Int remains one. A value descends the lattice at most three times, and each descent
// revisits only its readers, so the time is linear.
#pragma once

#include "stg/optimise/analysis/value.h"
#include "stg/optimise/passes.h"

typedef struct RpSccp RpSccp;

// Returns the function that a call with `args` should go to: `callee`, or a copy of it.
typedef RpBinding *RpChooseCallee(RpBinding *callee, const RpKnownValue *args, void *context);

// `choose` may be NULL. The result lives in `optimiser->scratch`.
RpSccp *rp_run_sccp(const RpOptimiser *optimiser, RpChooseCallee *choose, void *context);

// These return RP_NO_VALUE for code that is unreachable or never returns.
RpKnownValue rp_get_var_value(const RpSccp *sccp, const RpVar *var);
RpKnownValue rp_get_result_value(const RpSccp *sccp, const RpBinding *function);
// The result of a bound expression, or of an expression in tail position.
RpKnownValue rp_get_leaf_value(const RpSccp *sccp, const RpExpr *leaf);
// The last result of `choose` for `call`, or NULL.
RpBinding *rp_get_chosen_callee(const RpSccp *sccp, const RpExpr *call);
