// The heap and stack verifier of the debug runtime (+RTS -DS). In other builds these functions do
// nothing.
#pragma once

#include "reprise/base/capability.h"

#ifdef RP_DEBUG
// Checks everything reachable from the roots, and aborts with a message at the first violation.
void rp_verify_heap(RpCap *cap);
// Overwrites from-space, so that using a pointer that the collector missed fails early.
void rp_poison_from_space(RpCap *cap);
#else
RP_INLINE void rp_verify_heap([[maybe_unused]] RpCap *cap) {}
RP_INLINE void rp_poison_from_space([[maybe_unused]] RpCap *cap) {}
#endif
