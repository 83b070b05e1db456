// Safepoints: Note [Checks and safepoints] in reprise/base/capability.h.
#pragma once

#include "reprise/eval/eval.h"

// Recomputes the heap and stack limits. If a request is pending, the next check still fails.
void rp_reset_limits(RpCap *cap);

// Like rp_safepoint, but does not preempt the thread, which has just been scheduled.
RP_CODE(rp_safepoint_after_switch);

// Does what other capabilities may be waiting for: parks, shares the nursery if `requests` has
// RP_REQUEST_NURSERY, and empties the inbox. It may let a collection run.
void rp_serve_other_capabilities(RpCap *cap, unsigned requests);

// Stops the world and collects, and then handles finalisers, deadlocked threads and heap overflow.
// If a thread is running, its top frame must take no results.
void rp_collect_at_safepoint(RpCap *cap, bool major);

// rp_collect_at_safepoint for C code. Either no thread is running, or it is in a safe foreign call.
void rp_collect_for_c(RpCap *cap, bool major);
void rp_collect_if_due(RpCap *cap);
