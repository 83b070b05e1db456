#include "rts/thread/shutdown.h"

#include <time.h>
#include <unistd.h>

#include "rts/thread/fork_child.h"
#include "rts/thread/switch.h"

enum { SHUTDOWN_POLL_NS = 20 * 1000 };

static void interrupt_task(RpTask *task) {
  __atomic_store_n(&task->status.has_slow_return, true, __ATOMIC_SEQ_CST);
  pthread_cond_signal(&task->assigned);
}

void rp_announce_stop(RpRuntime *runtime) {
  RpTasks *tasks = rp_lock_tasks(runtime);
  RP_STORE_RELEASE(runtime->has_stopped, true);
  interrupt_task(&runtime->home_task);
  for (RpTask *task = tasks->first; task; task = task->next)
    interrupt_task(task);
  if (tasks->first)
    rp_fence_other_tasks(); // Note [Safe calls]
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    rp_request_safepoint(cap, RP_REQUEST_SAFEPOINT);
  }
  rp_interrupt_await(&runtime->scheduler->io);
  rp_unlock_tasks(runtime);
}

void rp_leave_stopped_runtime(RpTask *task) {
  RpRuntime *runtime = task->runtime;
  bool has_c_caller = task->kind != RP_WORKER_TASK || task->call_depth;
  if (!runtime->exit_process || RP_LOAD_RELAXED(runtime->stopping_task) == task || !has_c_caller)
    _longjmp(*task->stop_context, 1);
  RP_STORE_RELEASE(task->has_halted, true);
  for (;;)
    pause();
}

// rp_announce_stop has made the task's safe call return slowly, so it cannot resume.
static bool is_outside_runtime(const RpTask *task) {
  return RP_LOAD_ACQUIRE(task->has_halted) || RP_LOAD_ACQUIRE(task->status.is_in_safe_call);
}

static bool have_other_tasks_left(RpRuntime *runtime, const RpTask *self) {
  const RpTasks *tasks = rp_lock_tasks(runtime);
  bool have_left = self == &runtime->home_task || is_outside_runtime(&runtime->home_task);
  for (const RpTask *task = tasks->first; task; task = task->next)
    have_left &= task == self || is_outside_runtime(task);
  rp_unlock_tasks(runtime);
  return have_left;
}

void rp_stop_tasks(RpRuntime *runtime) {
  rp_reset_tasks_if_forked(runtime);
  RpTask *self = RP_LOAD_ACQUIRE(runtime->stopping_task);
  if (!self || !runtime->exit_process)
    self = &runtime->home_task;
  rp_timer_stop(&runtime->scheduler->timer);
  if (!RP_LOAD_RELAXED(runtime->stopping_task))
    RP_STORE_RELAXED(runtime->stopping_task, self);
  do
    rp_announce_stop(runtime);
  while (!have_other_tasks_left(runtime, self) &&
         (nanosleep(&(struct timespec){.tv_nsec = SHUTDOWN_POLL_NS}, nullptr), true));
  RpCap *cap = runtime->cap;
  rp_lock_tasks(runtime);
  RP_STORE_RELAXED(runtime->stopping_task, self);
  self->status.is_in_safe_call = false;
  self->cap = cap;
  cap->task = self;
  cap->is_parallel = false; // a task may have left while it held a lock
  rp_unlock_tasks(runtime);
}

void rp_free_after_tasks(RpRuntime *runtime, void (*free_runtime)(RpRuntime *runtime)) {
  RpTasks *tasks = rp_lock_tasks(runtime);
  bool has_tasks = tasks->first;
  tasks->free_runtime = free_runtime;
  rp_unlock_tasks(runtime);
  if (!has_tasks)
    free_runtime(runtime);
}
