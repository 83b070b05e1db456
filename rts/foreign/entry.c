#include "rts/foreign/entry.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "reprise/base/failure.h"
#include "reprise/eval/check.h"
#include "reprise/eval/eval.h"
#include "rts/control/raise.h"
#include "rts/foreign/arguments.h"
#include "rts/foreign/c_stack.h"
#include "rts/foreign/selection.h"
#include "rts/foreign/state.h"
#include "rts/thread/call.h"
#include "rts/thread/fork_child.h"
#include "rts/thread/switch.h"
#include "rts/thread/worker.h"
#include "rts/weak/stable_pointers.h"

// Finding the bounds of the C stack is slow, so they are checked only from this nesting depth on.
enum { MIN_CHECKED_DEPTH = 8 };

// ---- The thread of a call

// This frame is below every prompt and update frame, so it is never captured.
static RP_CODE(store_result) {
  RpInvocation *invocation = (RpInvocation *)sp[1];
  const char *results = invocation->shape->results;
  if (results && cap->checked)
    rp_check_results(cap, sp, results, invocation->shape->caller);
  cap->result_reps = nullptr;
  if (results && rp_rep_is_pointer(*results)) {
    if (!RP_TAG(r0))
      RP_ENTER(r0);
    r0 = (RpWord)rp_stable_pointer_new(cap, r0);
  }
  invocation->result = r0;
  sp += 2;
  RP_RETURN_NOTHING();
}

static const RpInfo result_frame_info = RP_FRAME_INFO(store_result, "a", "");

// The start frame holds the function, and is overwritten with the result frame.
static RP_CODE(start_call) {
  RpWord function = sp[1];
  const RpInvocation *invocation = cap->thread->call->invocation;
  sp[0] = (RpWord)&result_frame_info;
  sp[1] = (RpWord)invocation;

  const RpCallShape *shape = invocation->shape;
  const char *reps = shape->arguments;
  if (!*reps)
    RP_JUMP(rp_evaluate, function);
  cap->registers[0] = function;
  for (size_t i = 0; reps[i] && reps[i] != RP_REP_VOID; i++) {
    RpWord word = invocation->arguments[i];
    cap->registers[1 + i] = RP_UNLIKELY(reps[i] == RP_REP_POINTER)
                                ? rp_stable_pointer_dereference(cap, (void *)word)
                                : word;
  }
  RP_JUMP_STORED(rp_get_checked_call_code(cap, function, shape->signature, reps, shape->caller));
}

static const RpInfo start_frame_info = RP_FRAME_INFO(start_call, "p", "");

RpWord rp_invoke_function(RpCap *cap, RpWord function, RpInvocation *invocation) {
  RpTask *task = cap->task;
  if (RP_UNLIKELY(task->call_depth >= MIN_CHECKED_DEPTH && rp_is_c_stack_low(cap)))
    return rp_make_error(cap, RP_ERROR_STACK_OVERFLOW);
  RP_ASSERT(task->is_active && !task->status.is_in_safe_call,
            "rp_invoke_function runs inside rp_enter_from_c");
  RpThread *thread = rp_new_callback_thread(cap, &start_frame_info, function);
  task->call_depth++;
  thread = rp_run_thread(cap, thread, invocation);
  task->call_depth--;
  if (RP_UNLIKELY(__atomic_load_n(&cap->runtime->misuse_message, __ATOMIC_RELAXED)))
    rp_fail_on_api_misuse(cap);
  return thread->state == RP_THREAD_DIED ? thread->result : 0;
}

// ---- Entering the runtime

// The caller may be an atexit handler, which must not call exit.
void rp_fail_without_runtime(const char *function, const char *reason) {
  rp_print_error("%s: %s", function, reason);
  fflush(nullptr);
  _exit(RP_EXIT_FAILURE);
}

// Stops the runtime: immediately if it owns the process, and otherwise when C returns to it.
static __attribute__((cold)) void report_illegal_entry(RpCap *cap, const char *reason) {
  if (!cap->runtime->options.embedded)
    rp_fail(cap, nullptr, "%s", reason);
  __atomic_store_n(&cap->runtime->misuse_message, reason, __ATOMIC_RELAXED);
  rp_request_safepoint(cap, RP_REQUEST_FAILURE);
}

typedef struct Entry {
  RpTask *task;
  RpTaskBody *body;
  void *context;
} Entry;

RP_INLINE void run_entry(RpCap *cap, void *context) {
  const Entry *entry = context;
  rp_interrupt_safe_call(entry->task);
  entry->body(cap, entry->context);
  rp_continue_safe_call(entry->task);
}

// If the runtime stops, control returns here instead of skipping the caller's C frames.
static __attribute__((noinline)) bool enter_with_stop_handler(Entry *entry) {
  RpRuntime *runtime = entry->task->runtime;
  if (rp_run_task(entry->task, run_entry, entry))
    return true;
  if (runtime->exit_process)
    runtime->exit_process(runtime);
  rp_begin_safe_call(&entry->task->status);
  return false;
}

static bool has_stopped(const RpRuntime *runtime) {
  return RP_LOAD_ACQUIRE(runtime->has_stopped);
}

RP_INLINE bool reenter(Entry *entry) {
  RpTask *task = entry->task;
  if (RP_UNLIKELY(!task->status.is_in_safe_call && !task->runtime->foreign->is_closing)) {
    report_illegal_entry(task->cap,
                         "C called back from a function that is not declared `foreign safe`");
    return false;
  }
  if (RP_UNLIKELY(has_stopped(task->runtime)))
    return false;
  if (task->runtime->options.embedded || task != rp_get_current_task())
    return enter_with_stop_handler(entry);
  run_entry(task->cap, entry);
  return true;
}

static bool claim_home_task(RpRuntime *runtime) {
  return !__atomic_exchange_n(&runtime->scheduler->tasks.is_home_in_use, true, __ATOMIC_ACQUIRE);
}

// With one capability, no thread runs between calls, so the timer is paused.
static void run_home_entry(RpCap *cap, void *context) {
  const Entry *entry = context;
  cap->errno_location = &errno;
  rp_timer_pause(&rp_get_scheduler(cap)->timer, false);
  entry->body(cap, entry->context);
  if (!cap->is_parallel && !cap->local_scheduler->newest_call)
    rp_timer_pause(&rp_get_scheduler(cap)->timer, true);
}

static bool enter_as_home_task(RpRuntime *runtime, Entry *entry) {
  rp_reset_tasks_if_forked(runtime);
  bool finished = !has_stopped(runtime) &&
                  enter_with_stop_handler(&(Entry){&runtime->home_task, run_home_entry, entry});
  RP_STORE_RELEASE(runtime->scheduler->tasks.is_home_in_use, false);
  return finished;
}

// A visitor has no foreign call to return to, so its exception is kept for the host.
static void run_visitor(RpCap *cap, void *context) {
  const Entry *entry = context;
  RpTask *task = entry->task;
  rp_reclaim_capability(task);
  entry->body(cap, entry->context);
  if (!task->callback_exception)
    return;
  if (!cap->runtime->options.embedded)
    rp_fail(cap, nullptr, "a callback on an OS thread of C code died of an uncaught exception");
  void *earlier = __atomic_exchange_n(&cap->runtime->foreign->visitor_exception,
                                      task->callback_exception, __ATOMIC_ACQ_REL);
  if (earlier)
    rp_stable_pointer_free(cap, earlier);
}

static bool enter_as_visitor(RpRuntime *runtime, Entry *entry) {
  rp_lock_tasks(runtime);
  bool is_open = !runtime->has_stopped;
  entry->task =
      is_open ? rp_add_task(rp_find_sleeping_capability(runtime) ?: runtime->cap, RP_VISITOR_TASK)
              : nullptr;
  rp_unlock_tasks(runtime);
  if (!is_open)
    return false;
  if (!entry->task)
    rp_fail_without_runtime("a callback", "out of memory");
  bool finished = rp_run_task(entry->task, run_visitor, entry);
  rp_end_task(entry->task, finished);
  return finished;
}

bool rp_enter_from_c(RpRuntime *runtime, RpTaskBody *body, void *context) {
  Entry entry = {rp_find_task(runtime), body, context};
  if (RP_LIKELY(entry.task))
    return reenter(&entry);
  if (rp_get_selected_runtime() == runtime && claim_home_task(runtime))
    return enter_as_home_task(runtime, &entry);
  return enter_as_visitor(runtime, &entry);
}

bool rp_enter_as_host(RpRuntime *runtime, RpTaskBody *body, void *context) {
  Entry entry = {rp_find_task(runtime), body, context};
  if (entry.task)
    return reenter(&entry);
  if (claim_home_task(runtime))
    return enter_as_home_task(runtime, &entry);
  report_illegal_entry(runtime->cap, "called while the runtime is in use on another OS thread");
  return false;
}

void rp_borrow_capability(RpRuntime *runtime, RpTaskBody *body, void *context) {
  const RpTask *task = rp_find_task(runtime);
  if (task && !task->status.is_in_safe_call)
    body(task->cap, context);
  else if (!task && claim_home_task(runtime))
    enter_as_home_task(runtime, &(Entry){.body = body, .context = context});
  else
    rp_enter_from_c(runtime, body, context);
}

// ---- Callbacks

void rp_invoke_callback(RpCap *cap, RpWord function, RpInvocation *invocation) {
  RpTask *task = cap->task;
  RpWord exception = task->callback_exception ? 0 : rp_invoke_function(cap, function, invocation);
  if (RP_UNLIKELY(exception))
    task->callback_exception = rp_stable_pointer_new(cap, exception);
}

static RpWord take_exception(RpCap *cap, void **slot) {
  void *stable =
      RP_LOAD_RELAXED(*slot) ? __atomic_exchange_n(slot, nullptr, __ATOMIC_ACQUIRE) : nullptr;
  if (!stable)
    return 0;
  RpWord exception = rp_stable_pointer_dereference(cap, stable);
  rp_stable_pointer_free(cap, stable);
  return exception;
}

RpWord rp_take_callback_exception(RpCap *cap) {
  return take_exception(cap, &cap->task->callback_exception)
             ?: take_exception(cap, &cap->runtime->foreign->visitor_exception);
}

RP_CODE(rp_finish_safe_call) {
  RpTask *task = (RpTask *)hp;
  if (rp_has_slow_return(&task->status))
    rp_reclaim_capability(task);
  rp_release_arguments(cap, r1);
  RP_LOAD();
  if (RP_UNLIKELY(task->callback_exception))
    RP_JUMP(rp_raise_code, take_exception(cap, &task->callback_exception));
  RP_RETURN(r0);
}
