// Sleeping threads.
#pragma once

#include "rts/thread/thread.h"

#define RP_NO_DEADLINE UINT64_MAX

// A monotonic clock. With --schedule-seed it is simulated: Note [Seeded schedules] in slice.h.
RpWord rp_get_time_ns(RpCap *cap);

// Blocks for r0 microseconds. Returns no results.
RP_CODE(rp_sleep);

void rp_wake_sleeping_threads(RpCap *cap);
void rp_remove_from_timer_heap(RpCap *cap, RpThread *thread);
