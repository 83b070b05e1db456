// Strictness analysis.
//
// Note [Demand]
// ~~~~~~~~~~~~~
// Code *demands* a variable if it evaluates the variable on every path before it has any effect. An
// unknown call and a raise count as effects. Evaluating a thunk does not.
//
// The fixed point starts with every function pure and strict in all parameters. Each query has a
// fixed amount of fuel, and gives the conservative answer when the fuel runs out.
//
// Note [Order of evaluation]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~
// The order of two evaluations changes no result, but it can change space. In `sum as + length bs`,
// where both lists come from one `span`, evaluating the second operand first retains all of `as`. A
// thunk that is evaluated in tail position uses no stack (Note [Stack squeezing]), but does if it
// is evaluated earlier. So a variable is demanded only if it is not evaluated last, and every
// earlier step is *bounded*: it cannot consume a data structure. Callers evaluate strict arguments
// in the order in which the callee uses them.
//
// The order is free in two cases: a thunk that is itself bounded, and an accumulator, which would
// otherwise grow by one thunk in each iteration. A bounded thunk that makes a call must still not
// be evaluated last, since that call may be the tail call of a loop.
#pragma once

#include "stg/optimise/analysis/parameters.h"

typedef enum RpEffect {
  RP_NO_EFFECT,
  RP_MAY_RAISE, // and has no other effect, so it cannot capture and may run again
  RP_ANY_EFFECT,
} RpEffect;

typedef struct RpDemands {

  bool *lazy;                    // by id, for a parameter
  RpEffect *effects;             // by id, for a function
  bool *returns_thunk;           // by id, for a function: whether its result may be unevaluated
  const RpParameter *parameters; // by id
  uint32_t var_count;            // nothing is known of later variables
  unsigned fuel;
  GPtrArray *open;     // the join points and local functions that the query has entered
  const RpVar *target; // the variable of the current query
  bool any_order;
  bool counts_tail_evaluation; // whether evaluating `target` last demands it
  bool found_call;             // set by is_bounded
} RpDemands;

// The result lives in `optimiser->scratch`.
RpDemands rp_analyse_demand(const RpOptimiser *optimiser);

bool rp_is_demanded(RpDemands *demands, const RpExpr *expr, const RpVar *var);
RpEffect rp_get_effect(RpDemands *demands, const RpExpr *expr);
// Whether the code may return anything but one evaluated pointer.
bool rp_may_return_thunk(const RpDemands *demands, RpExpr *expr);
