// Finding threads that can never be woken.
//
// Note [Deadlock]
// ~~~~~~~~~~~~~~~
// As in GHC, the collector detects deadlock. A blocked thread is reachable through the object that
// it waits for. If a major collection does not reach the thread, nothing can wake it, so it is
// resurrected and receives an exception. To find such threads, each thread is added to
// `tracked_threads` when it first blocks. A minor collection treats the young threads in that list
// as roots.
#pragma once

#include "rts/thread/thread.h"
#include "rts/weak/generational_list.h"

// Traces the unfinished threads that `owner` tracks, and adds the unreachable ones to `deadlocked`.
void rp_find_deadlocked_threads(RpCollector *collector, RpCap *owner);

// Raises an exception in each thread in `deadlocked`. Called after the collection, while the world
// is still stopped.
void rp_break_deadlocks(RpCap *cap);

// Raises in the blocked `thread` the exception that corresponds to its state.
void rp_break_deadlock(RpCap *cap, RpThread *thread);
