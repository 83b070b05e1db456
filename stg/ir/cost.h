// The cost model of speculation: whether code may run earlier or more often than the program says.
//
// Note [Dynamic speculation]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~
// A thunk such as `x + y` is cheap if x and y are already evaluated, which is usually known only at
// run time. A let with `is_speculative` therefore first runs the body of its thunk. It abandons the
// body, and allocates the thunk, at an unevaluated variable, a failed check or a step that is not
// cheap. A lazy accumulator then never grows into a chain. This is cheap eagerness (Faxén, 2000).
//
// A join point with `is_speculative` is the fallback of a *region*: the body of its scope runs in
// the same way, and jumps to the join point where a thunk's body would be abandoned.
#pragma once

#include "stg/ir/ir.h"

typedef struct RpCost {
  bool has_cheap_path; // some path of cheap steps reaches a result
  bool is_cheap;       // all steps are cheap
  bool is_total;       // straight cheap code that cannot fail, and evaluates only its result
  // Running it twice is unobservable and takes bounded time: it does only arithmetic and
  // allocation, through at most one small function, which may call itself inside a further thunk.
  bool is_repeatable;
} RpCost;

// The cost of a thunk's `body`. `is_checked` is whether a match on a record can fail.
RpCost rp_estimate_cost(const RpExpr *body, bool is_checked);

// Whether `step` is cheap, so that dynamic speculation executes it.
bool rp_can_speculate(const RpExpr *step);

// Like rp_can_speculate, but a region may also allocate closures.
static inline bool rp_can_speculate_in_region(const RpExpr *step) {
  return step->kind == RP_EXPR_LET || rp_can_speculate(step);
}

// Whether a speculated switch must check the type of its scrutinee. In Haskell, `unsafeCoerce` can
// put a value of any type into a thunk that is never demanded. Reading any value as a box only
// gives a wrong number, but reading it as another constructor is unsafe.
bool rp_switch_needs_type_check(const RpExpr *match);
