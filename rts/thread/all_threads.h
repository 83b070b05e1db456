// Operations on all the threads of a runtime.
#pragma once

#include "rts/base/vector.h"
#include "rts/thread/thread.h"

// Appends each unfinished thread to `threads` once. The world must be stopped or paused. A
// collection invalidates the pointers.
void rp_find_live_threads(RpCap *cap, RpVector *threads);

// Implements killOtherThreads#. The running thread's top frame must take no results.
void rp_kill_other_threads(RpCap *cap);
