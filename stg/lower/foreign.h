// Calls to C.
#pragma once

#include "stg/lower/lowerer.h"

RpAccess rp_get_c_type_access(RpCType type);

void rp_check_foreign_arguments(RpLowerer *lowerer, const RpExpr *call, RpValue *const *arguments);
// Returns the result, or NULL if there is none.
RpValue *rp_lower_unsafe_call(RpLowerer *lowerer, const RpForeign *foreign,
                              RpValue *const *arguments);
// Emits the call, and returns its result to the top frame.
void rp_lower_safe_call(RpLowerer *lowerer, const RpForeign *foreign, RpValue *const *arguments);
