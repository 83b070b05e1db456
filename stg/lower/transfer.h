// Calls, evaluations and returns, which exit a unit, and the return points that follow them.
#pragma once

#include "stg/lower/unit.h"

// Lowers an expression in tail position that is not a let, join, bind, switch or jump.
void rp_lower_tail(RpLowerer *lowerer, const RpExpr *expr);
// Lowers an RP_EXPR_BIND that needs a frame, including its body.
void rp_lower_bind_with_frame(RpLowerer *lowerer, const RpExpr *bind);

// Makes the frame that receives the results the top frame: that of `next`, or the unit's caller if
// `next` is NULL. Load all operands first. Returns the size in words of the pushed frame.
uint32_t rp_prepare_return(RpLowerer *lowerer, const RpTarget *next);
