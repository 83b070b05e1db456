// fork(2) in a runtime that has several OS threads. The child has only the forking one, so the
// other capabilities are paused during the fork, and lose their owners in the child.
#pragma once

#include "rts/base/base.h"

// The callbacks of RpSchedulerHooks.
void rp_prepare_fork(RpTask *task);
void rp_finish_fork(RpTask *task, bool is_child);

// For the home task of a runtime that was not running on the OS thread that forked.
void rp_reset_tasks_if_forked(RpRuntime *runtime);
