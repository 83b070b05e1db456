// Case analysis of constructors and literals.
#pragma once

#include "stg/lower/lowerer.h"

// Lowers every branch except the largest, and returns that branch's body, or NULL, for the caller
// to lower next. So the recursion depth is logarithmic in the size of `expr`.
// If the evaluation `bind` is followed by an unchecked match of its result against a box, returns
// that alternative. The evaluation then unboxes the value too.
const RpAlternative *rp_find_unboxing(const RpLowerer *lowerer, const RpExpr *bind);

const RpExpr *rp_lower_switch(RpLowerer *lowerer, const RpExpr *expr);
