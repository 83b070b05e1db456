// A thread pool whose stacks are large enough for the compiler's recursive stages.
#pragma once

#include "stg/util/error.h"

typedef bool RpTaskFunction(void *item, void *context, GError **error);

// Runs `task` on each of `items` in order, on up to `jobs` threads. No task starts after one has
// failed.
bool rp_run_tasks(unsigned jobs, const GPtrArray *items, RpTaskFunction *task, void *context,
                  GError **error);
