// Assigning capabilities to tasks, which are OS threads: rts/base/task.h.
//
// A capability has at most one owner, and none while it is idle. A task that has no capability is
// in a foreign call, waits to return from one, or is *available*: it sleeps until it is assigned a
// capability. One mutex protects ownership, and no fast path takes it.
//
// Note [Safe calls]
// ~~~~~~~~~~~~~~~~~
// A safe call keeps its capability, and only sets `is_in_safe_call` in its task. If the call lasts
// while the capability is needed, another OS thread *revokes* the capability, as Go's monitor does.
//
//   the caller                          the revoker
//   is_in_safe_call = false             has_slow_return = true
//                                       membarrier(2)
//   if (has_slow_return) reclaim        if (is_in_safe_call) remove the owner
//
// The system call orders the caller's two accesses too, so the caller needs no fence. The next
// owner suspends the calling thread. When the call returns, its task reclaims the same capability.
#pragma once

#include <signal.h>

#include "reprise/base/safe_call.h"
#include "rts/base/base.h"

typedef struct RpTasks {
  pthread_mutex_t lock;
  RpTask *first;         // all tasks except the home task
  RpTask *spare_workers; // the available workers that are not in a call
  RpTask *stopped_tasks; // removed after the runtime stopped, and freed with it
  unsigned spare_count;
  unsigned owned_count; // capabilities that have an owner
  RpTask *poller;       // the available task that waits for events, or NULL
  bool poller_has_deadline;
  bool is_home_in_use;
  bool is_threaded; // whether rp_prepare_for_tasks has run
  unsigned fork_generation;
  sigset_t worker_signal_mask;
  void (*free_runtime)(RpRuntime *runtime); // called by the last task of a closed runtime
} RpTasks;

void rp_tasks_init(RpRuntime *runtime);
void rp_tasks_destroy(RpRuntime *runtime);

RpTasks *rp_lock_tasks(const RpRuntime *runtime);
void rp_unlock_tasks(const RpRuntime *runtime);

// ---- For a caller that holds the lock

// Must precede the creation of the timer or of a second task. Idempotent.
void rp_prepare_for_tasks(RpRuntime *runtime);

// Returns NULL if memory is exhausted.
RpTask *rp_add_task(RpCap *cap, RpTaskKind kind);

// Makes `task`, or nobody if it is NULL, the owner of `cap`, and wakes the task.
void rp_set_owner(RpCap *cap, RpTask *task);

// Whether `cap` has a thread to run or to suspend.
bool rp_has_pending_work(const RpCap *cap);

// Finds an owner for `cap`, which has none. It has no effect if no OS thread can be created.
void rp_dispatch_capability(RpCap *cap);

// Acts as a fence on every OS thread of the process. Returns false if the kernel refuses.
bool rp_fence_other_tasks(void);

// Removes the owner of `cap` if that task is in a safe call, and returns whether it did.
bool rp_revoke_capability(RpCap *cap);

// The owner releases `cap`, which has no running thread, to `successor` or, if that is NULL, to
// any task that needs it.
void rp_release_capability(RpCap *cap, RpTask *successor);

// Makes `task`, which has released its capability, available.
void rp_make_available(RpTask *task);

// rp_release_capability, after which the former owner is available.
void rp_pass_capability(RpCap *cap, RpTask *successor);

// Whether the task of `call` is available, and `call` is its innermost call.
RP_INLINE bool rp_is_task_waiting_in(const RpCall *call) {
  return call->task->is_available && call->task->call == call;
}

// ---- For a caller that does not hold the lock

// Unlinks and frees the caller's task, which owns no capability. It may free the runtime too.
void rp_remove_task(RpTask *task);

void rp_revoke_if_in_safe_call(RpCap *cap);

// Dispatches `cap` if it has no owner.
void rp_wake_capability(RpCap *cap);

// Sleeps until the available `task` has a capability, and enters it. Returns false if the task is a
// worker that is no longer needed.
bool rp_wait_for_capability(RpTask *task);

// Ends the safe call of `task`, whose `has_slow_return` is set. Afterwards the task owns its
// capability, and the calling thread is running. Preserves errno.
void rp_reclaim_capability(RpTask *task);

// These bracket code that needs the capability during a safe call of `task`.
RP_INLINE void rp_interrupt_safe_call(RpTask *task) {
  rp_end_safe_call(&task->status);
  if (RP_UNLIKELY(rp_has_slow_return(&task->status)))
    rp_reclaim_capability(task);
}

RP_INLINE void rp_continue_safe_call(RpTask *task) {
  if (RP_UNLIKELY(task->callback_exception))
    RP_STORE_RELAXED(task->status.has_slow_return, true);
  rp_begin_safe_call(&task->status);
}

// Whether a task waits for the owner of `cap` to call rp_yield_capability.
bool rp_has_waiting_task(const RpCap *cap);

// For the owner of `cap`, which has no running thread. Afterwards the caller's task is available.
void rp_yield_capability(RpCap *cap);

// Releases `cap` if `thread` has to run on another task, and returns whether it did.
bool rp_pass_capability_for_thread(RpCap *cap, const RpThread *thread);
