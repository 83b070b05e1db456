// The C stack, which grows only when STG code and C call each other recursively.
#pragma once

#include "reprise/base/capability.h"

// Whether too little C stack remains for another call from C and the C code that it may call.
bool rp_is_c_stack_low(RpCap *cap);
