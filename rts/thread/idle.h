// The idle loop, which runs when a capability has no runnable thread.
//
// Note [Idle capabilities]
// ~~~~~~~~~~~~~~~~~~~~~~~~
// A capability that finds no work is released, and its task sleeps. One sleeping task, the
// *poller*, waits for deadlines, descriptors and signals, and then takes its capability back. The
// last capability to become idle also detects deadlock.
#pragma once

#include "reprise/base/capability.h"

// Waits until the run queue is not empty. Returns false if instead the task has released `cap`, or
// its call has finished.
bool rp_wait_for_runnable_thread(RpCap *cap);
