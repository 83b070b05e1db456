#include "rts/thread/fork_child.h"

#include <errno.h>

#include "rts/base/fork.h"
#include "rts/heap/ownership.h"
#include "rts/thread/call.h"
#include "rts/thread/steal.h"
#include "rts/thread/switch.h"

// The records of the calls are on C stacks that the child will reuse. A thread that was in a
// foreign call never returns from it.
static void remove_lost_calls(RpCap *cap, const RpTask *survivor) {
  RP_FOR_EACH_CALL(call, cap) {
    if (call->task == survivor || call == rp_get_scheduler(cap)->main_call)
      continue;
    rp_unlink_call(cap, call);
    if (call->thread)
      call->thread->call = nullptr;
  }
}

static void reset_capability(RpCap *cap, RpTask *survivor) {
  RpLocalScheduler *local = cap->local_scheduler;
  remove_lost_calls(cap, survivor);
  local->waiting_tasks = nullptr;
  local->may_unwind = false;
  local->is_running = cap == survivor->cap;
  cap->errno_location = &errno;
  if (cap->thread && cap != survivor->cap) {
    if (local->revoked_task)
      rp_set_thread_state(rp_thread_suspend(cap, RP_THREAD_IN_FOREIGN_CALL),
                          RP_THREAD_IN_FOREIGN_CALL);
    else
      rp_requeue_thread(cap);
  }
  local->revoked_task = nullptr;
  cap->task = cap == survivor->cap ? survivor : nullptr;
  rp_set_idle(cap, !cap->task);
  rp_share_nursery(cap);
}

static void reset_tasks(RpTask *survivor) {
  RpRuntime *runtime = survivor->runtime;
  RpScheduler *scheduler = runtime->scheduler;
  RpTask *home = &runtime->home_task;
  scheduler->tasks = (RpTasks){.lock = PTHREAD_MUTEX_INITIALIZER,
                               .first = survivor == home ? nullptr : survivor,
                               .owned_count = 1,
                               .is_home_in_use = scheduler->tasks.is_home_in_use};
  survivor->next = nullptr;
  survivor->assigned = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  if (survivor != home) {
    home->is_available = false;
    home->has_halted = true;
    home->assigned = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  }
  scheduler->world = (RpWorld){};
  scheduler->detached_call_count = 0;
  rp_forget_await(&scheduler->io);
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    reset_capability(cap, survivor);
  }
  rp_prepare_for_tasks(runtime);
}

void rp_prepare_fork(RpTask *task) {
  task->forks_in_safe_call = task->status.is_in_safe_call;
  if (task->forks_in_safe_call)
    rp_interrupt_safe_call(task);
  rp_pause_world(task->cap);
  rp_lock_tasks(task->runtime);
}

void rp_finish_fork(RpTask *task, bool is_child) {
  if (is_child) {
    reset_tasks(task);
    rp_request_safepoint(task->cap, RP_REQUEST_SAFEPOINT); // any safepoint restarts the timer
  } else {
    rp_unlock_tasks(task->runtime);
    rp_unpause_world(task->cap);
  }
  if (task->forks_in_safe_call)
    rp_continue_safe_call(task);
}

void rp_reset_tasks_if_forked(RpRuntime *runtime) {
  const RpTasks *tasks = &runtime->scheduler->tasks;
  if (RP_UNLIKELY(RP_LOAD_ACQUIRE(tasks->is_threaded) &&
                  tasks->fork_generation != rp_get_fork_generation()))
    reset_tasks(&runtime->home_task);
}
