// A parallel loop over the independent tasks of one phase of a collection.
#pragma once

#include "rts/gc/gc.h"

// Waking an idle capability is worthwhile for a phase that processes at least this much memory.
enum { RP_MIN_PARALLEL_BYTES = 2 << 20 };

// `cap` is the capability on whose OS thread the task runs. A task must not stop the runtime.
typedef void RpTaskFunction(RpCap *cap, void *context, size_t index);

// Calls `task` with each index below `task_count`, and returns when all calls have. Tasks start in
// ascending order, so a task may wait for an earlier one. `size_bytes` estimates the memory that
// all tasks process together.
void rp_run_tasks(RpCap *cap, RpTaskFunction *task, void *context, size_t task_count,
                  size_t size_bytes);
