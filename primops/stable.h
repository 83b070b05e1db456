// Stable pointers, stable names and keepAlive#.
#pragma once

#include "reprise/stack/stack.h"
#include "sized.h"

void rp_prim_free_stable_pointer(RpCap *cap, const void *stable);
const char *rp_guard_stable_pointer(const void *stable);
