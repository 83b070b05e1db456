#include "rts/thread/call.h"

#include <stdlib.h>

#include "rts/base/loader_hooks.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/slice.h"
#include "rts/thread/wait.h"
#include "rts/thread/worker.h"

static void link_call(RpCap *cap, RpCall *call) {
  RpCall **newest = &cap->local_scheduler->newest_call;
  call->older = *newest;
  if (call->older)
    call->older->newer = call;
  *newest = call;
}

void rp_unlink_call(RpCap *cap, const RpCall *call) {
  *(call->newer ? &call->newer->older : &cap->local_scheduler->newest_call) = call->older;
  if (call->older)
    call->older->newer = call->newer;
}

static void set_main_call(RpCap *cap, RpCall *call) {
  RpLock *lock = rp_lock_wait(cap, RP_EVENT_LOCK);
  rp_get_scheduler(cap)->main_call = call;
  rp_unlock_wait(lock);
}

RP_INLINE void begin_call(RpCap *cap, RpCall *call) {
  link_call(cap, call);
  call->task->call = call;
  call->thread->call = call;
  call->thread->home = cap->index;
}

void rp_end_call(RpCap *cap, RpCall *call, RpCall *outer) {
  rp_unlink_call(cap, call);
  call->task->call = outer;
  cap->runs_one_thread = outer && outer->is_bound;
}

RP_INLINE RpThread *suspend_caller(RpCap *cap) {
  RpThread *thread = rp_thread_suspend(cap, RP_THREAD_IN_FOREIGN_CALL);
  rp_set_thread_state(thread, RP_THREAD_IN_FOREIGN_CALL);
  return thread;
}

// Events that affected the caller during its foreign call are deferred until it has received the
// call's result. It cannot restart a transaction before then, so it waits for the lock.
RP_INLINE void resume_caller(RpCap *cap, RpCall *call) {
  if (RP_UNLIKELY(call->caller->saved_log))
    rp_wait_for_transaction_lock(cap);
  RpThread *thread = call->caller;
  rp_set_thread_state(thread, RP_THREAD_RUNNABLE);
  rp_thread_resume(cap, thread);
  if (RP_UNLIKELY(thread->doomed))
    rp_request_safepoint(cap, RP_REQUEST_DELIVERY);
}

static void check_for_finished_call(RpCap *cap) {
  if (RP_UNLIKELY(rp_call_has_finished(cap)))
    rp_request_safepoint(cap, RP_REQUEST_SAFEPOINT);
}

void rp_detach_call(RpCap *cap, RpTask *task) {
  task->detached_call = (RpCall){.task = task, .caller = suspend_caller(cap)};
  link_call(cap, &task->detached_call);
  __atomic_fetch_add(&rp_get_scheduler(cap)->detached_call_count, 1, __ATOMIC_RELAXED);
}

void rp_reattach_call(RpCap *cap) {
  RpCall *call = &cap->task->detached_call;
  if (!call->caller)
    return;
  resume_caller(cap, call);
  rp_unlink_call(cap, call);
  call->caller = nullptr;
  __atomic_fetch_sub(&rp_get_scheduler(cap)->detached_call_count, 1, __ATOMIC_RELAXED);
}

void rp_run_code(RpCap *cap, RpCode *code) {
  if (RP_UNLIKELY(RP_LOAD_ACQUIRE(cap->runtime->loader)))
    cap->runtime->loader->run_code(cap, code);
  else
    code(cap, cap->sp, cap->hp, RP_PAD_REGISTERS(RP_UNSET));
}

static RP_CODE(start_thread) {
  if (RP_HEAP_CHECK_FAILS())
    RP_JUMP(rp_safepoint_after_switch, RP_UNSET);
  RP_RETURN_NOTHING();
}

RpThread *rp_run_thread(RpCap *cap, RpThread *thread, const struct RpInvocation *invocation) {
  RpTask *task = cap->task;
  RpCall *outer = task->call;
  RpCall call = {.task = task,
                 .thread = thread,
                 .caller = cap->thread ? suspend_caller(cap) : nullptr,
                 .invocation = invocation,
                 .is_bound = outer || task->kind != RP_HOME_TASK};
  begin_call(cap, &call);
  cap->runs_one_thread = call.is_bound;
  if (!call.is_bound)
    set_main_call(cap, &call);
  rp_thread_resume(cap, thread);
  rp_run_code(cap, start_thread);
  if (RP_UNLIKELY(!task->is_active || !call.has_finished))
    rp_run_task_threads(task);
  if (!call.is_bound)
    set_main_call(cap, nullptr);
  if (call.caller)
    resume_caller(cap, &call);
  rp_end_call(cap, &call, outer);
  check_for_finished_call(cap);
  return call.thread;
}

// Returns whether the task of `call` has taken over `cap`.
static bool finish_on_other_task(RpCap *cap, const RpCall *call) {
  RpRuntime *runtime = cap->runtime;
  rp_lock_tasks(runtime);
  bool is_waiting = rp_is_task_waiting_in(call);
  if (is_waiting)
    rp_pass_capability(cap, call->task);
  rp_unlock_tasks(runtime);
  if (!is_waiting && rp_get_scheduler(cap)->finish_program)
    rp_get_scheduler(cap)->finish_program(cap, call->thread);
  return is_waiting;
}

RP_CODE(rp_leave_finished_thread) {
  const RpCall *call = (const RpCall *)r0;
  if (!call || (call != cap->task->call && !finish_on_other_task(cap, call)))
    RP_JUMP(rp_run_next_thread, RP_UNSET);
}

static RP_CODE(return_true) {
  sp += RP_WORDS_OF(RpWaitFrame);
  RP_RETURN(true);
}

RP_CODE(rp_bind_thread) {
  static const RpInfo frame_info = RP_FRAME_INFO(return_true, "ww", "");
  RpThread *thread = cap->thread;
  if (thread->call)
    RP_RETURN(thread->call->is_bound);
  RP_SAVE();
  rp_lock_tasks(cap->runtime);
  RpTask *task = rp_create_worker(cap);
  if (task) {
    task->bound_call = (RpCall){.task = task, .thread = thread, .is_bound = true};
    begin_call(cap, &task->bound_call);
  }
  rp_unlock_tasks(cap->runtime);
  if (!task)
    RP_RETURN(false);
  rp_push_wait_frame(cap, &frame_info, 0, 0);
  rp_prepend_to_run_queue(cap, rp_thread_suspend(cap, RP_THREAD_RUNNABLE));
  RP_JUMP(rp_run_next_thread, RP_UNSET);
}
