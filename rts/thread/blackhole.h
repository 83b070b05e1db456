// Waiting for a thunk that is under evaluation.
//
// Note [Blackholes]
// ~~~~~~~~~~~~~~~~~
// A blackhole does not record its owner, so threads add no cost to entering a thunk. A thread that
// enters a blackhole searches its own stack for the update frame; finding it means non-termination.
// Otherwise the thread converts the blackhole to an *awaited* blackhole, which points to a wait
// queue, and the update wakes that queue. The queue is reachable only through the blackhole, so
// threads that wait for each other's thunks are detected like any other deadlock.
//
// An update tests the header only on its slow path. While any blackhole is awaited,
// cap->fast_updates forces every update onto the slow path. With several capabilities, a waiter
// instead makes the blackhole shared, and its header changes by compare-and-swap: the waiter's
// makes it awaited, and the updater's excludes waiters.
//
// Threads that update one lazy variable form a convoy, in which each waits for its predecessor's
// thunk. Woken threads go to the front of the run queue, because otherwise the convoy would advance
// by only one thread per time slice.
#pragma once

#include "reprise/object/object.h"

// Entered with the blackhole in r0.
RP_CODE(rp_wait_for_blackhole);

// Updates `blackhole`, and wakes its waiters.
void rp_update_awaited_blackhole(RpCap *cap, RpThunk *blackhole, RpWord value);
