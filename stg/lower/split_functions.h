// Splitting large functions into units of bounded size.
//
// Note [Function splitting]
// ~~~~~~~~~~~~~~~~~~~~~~~~~
// A back end may take superlinear time on one unit, and the nursery has limited slack for
// allocation between two checks (Note [Checks and safepoints]). So long code is split: the
// remainder becomes a loop that never repeats, which is a unit with its own checks. Code of
// ordinary size is unchanged.
#pragma once

#include "stg/ir/ir.h"

// Also computes live variables. Returns false if `module` exceeds a limit.
bool rp_split_functions(RpModule *module);
