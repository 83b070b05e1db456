// The instrumentation of code that is built for `reprise profile`: Note [Profiling].
#pragma once

#include "stg/lower/lowerer.h"

// Call these functions after the frame is pushed. They emit nothing in an unprofiled build.
void rp_profile_call(RpLowerer *lowerer, const RpExpr *call);
void rp_profile_control(RpLowerer *lowerer, const RpExpr *control);
