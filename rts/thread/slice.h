// Time slices.
//
// Note [Seeded schedules]
// ~~~~~~~~~~~~~~~~~~~~~~~
// By default a timer ends each slice. With --schedule-seed, nothing may depend on real time. A
// slice is then a pseudo-random number of allocated bytes, enforced by lowering the heap limit. The
// clock of delay# is simulated: it advances by a fixed step at each read, and by the time that the
// runtime sleeps.
#pragma once

#include "reprise/base/capability.h"

// Must be called once a second thread exists. Idempotent.
void rp_start_slicing(RpCap *cap);

// Called at safepoints. Has an effect only in a child of fork(2) whose parent had a timer.
void rp_restart_slicing_after_fork(RpCap *cap);

// Starts a slice that is measured in bytes. Used with a seed, or if the timer could not start.
void rp_begin_allocation_slice(RpCap *cap);

// The value of hp at which the allocation slice ends, or UINTPTR_MAX if there is no such slice.
RpWord rp_get_slice_limit(const RpCap *cap);
