// The OS threads that the runtime creates to run capabilities.
#pragma once

#include "rts/base/base.h"

// Returns a task that is available for `cap`, and is not among the spare workers. Returns NULL if
// the OS thread cannot be created. The caller holds the lock of RpTasks.
RpTask *rp_create_worker(RpCap *cap);

// Runs threads on the current `task` until its call has finished or, if it has none, until it is no
// longer needed.
void rp_run_task_threads(RpTask *task);

// Ends the current `task`, which is not the home task, after rp_run_task has returned `finished`.
void rp_end_task(RpTask *task, bool finished);
