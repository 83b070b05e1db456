// Ending the tasks of a runtime.
//
// Note [Stopping a runtime]
// ~~~~~~~~~~~~~~~~~~~~~~~~~
// Any task can stop the runtime. Every other task notices at its next safepoint, busy wait or
// return from C, and jumps out of the runtime. In a program, the task that stopped the runtime also
// ends the process, so a task that would return to C code sleeps instead.
//
// A task that is blocked in a foreign call may still use pinned arrays. The last task to leave
// therefore frees the runtime's memory.
#pragma once

#include "rts/base/base.h"

// The callbacks of RpSchedulerHooks.
void rp_announce_stop(RpRuntime *runtime);
[[noreturn]] void rp_leave_stopped_runtime(RpTask *task);

// Stops the runtime, and waits until no other task can touch it. Afterwards the caller has the
// first capability, and may use rp_runtime_enter. Idempotent.
void rp_stop_tasks(RpRuntime *runtime);

// Calls `free_runtime` now, or when the last task has left. Must follow rp_stop_tasks.
void rp_free_after_tasks(RpRuntime *runtime, void (*free_runtime)(RpRuntime *runtime));
