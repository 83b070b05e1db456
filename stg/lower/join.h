// Join points, as basic blocks or as units: Note [Units] in lowerer.h.
#pragma once

#include "stg/lower/lowerer.h"

// Lowers the RP_EXPR_JOIN `expr`. Returns the expression that the caller must lower next.
const RpExpr *rp_lower_join(RpLowerer *lowerer, const RpExpr *expr);
void rp_lower_join_jump(RpLowerer *lowerer, const RpExpr *jump);
bool rp_is_loop(RpLowerer *lowerer, const RpBinding *join);
