// Free and live variables, of flattened code.
//
// The sets contain only locals. A join point in a set also represents its own free variables, so
// one bottom-up pass handles loops.
#pragma once

#include "stg/ir/ir.h"

enum { RP_MAX_LIVE_VARIABLES = 40000 };

// Computes RpBinding.free and .reach, and RpExpr.live and .size. If the sets are too large, it sets
// `limit_error` and returns false, and the results are invalid.
bool rp_find_live_variables(RpModule *module);
void rp_report_live_variable_limit(RpModule *module, RpPosition position);
