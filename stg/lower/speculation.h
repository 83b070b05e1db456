// Running a thunk's body instead of allocating the thunk: Note [Dynamic speculation].
#pragma once

#include "stg/lower/lowerer.h"

// Lowers the body of `thunk` inline, and then its allocation for when the speculation fails.
void rp_lower_speculated_thunk(RpLowerer *lowerer, RpBindings thunk);

// Lowers the body of the scope `region`, and continues in its fallback, whose body it returns.
const RpExpr *rp_lower_speculated_region(RpLowerer *lowerer, const RpExpr *region);

// If `*step` is lowered differently under speculation, lowers it, sets `*step` to the next
// expression or NULL, and returns true.
bool rp_lower_speculated_step(RpLowerer *lowerer, const RpExpr **step);
