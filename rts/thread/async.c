#include "rts/thread/async.h"

#include "reprise/base/failure.h"
#include "rts/control/raise.h"
#include "rts/heap/heap.h"
#include "rts/stm/transaction.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/wait.h"

// A masked thread may exceed the stack or heap limit, but only up to this multiple of the limit.
enum { HARD_LIMIT_FACTOR = 2 };

// How much a thread may allocate while it handles its allocation-limit exception, as in GHC.
enum { ALLOCATION_GRACE_BYTES = 100 * 1024 };

static_assert(RP_ERROR_ALLOCATION_LIMIT < 16, "pending_errors has a bit for each error");

// Whether `cap` can unwind `target` now. The caller holds all wait locks.
static bool can_receive_exception(const RpCap *cap, const RpThread *target) {
  RpThreadState state = RP_READ_SHARED(target->state);
  bool is_blocked = rp_thread_is_blocked(target);
  if (!is_blocked &&
      (target->capability != cap->index || target == cap->thread || state != RP_THREAD_RUNNABLE))
    return false;
  bool interruptible = is_blocked && state != RP_THREAD_ON_BLACKHOLE;
  return target->mask == RP_UNMASKED || (target->mask == RP_MASKED && interruptible);
}

// The thread of a call ends only by running, so that its own task sees the end.
void rp_raise_in_thread(RpCap *cap, RpThread *target, RpWord exception, bool needs_queue) {
  RP_TRACE(cap, scheduler, "thread %" PRIu64 " receives an exception", target->id);
  RpThread *thrower = cap->thread ? rp_thread_suspend(cap, RP_THREAD_RUNNABLE) : nullptr;
  rp_thread_resume(cap, target);
  rp_restart_if_doomed(cap);
  if (!rp_raise_async(cap, exception) && !target->call) {
    rp_thread_finish(cap, RP_THREAD_DIED, exception);
  } else {
    rp_thread_suspend(cap, RP_THREAD_RUNNABLE);
    RpLock *lock = rp_lock_object(cap, target);
    if (needs_queue)
      rp_make_runnable(cap, target);
    rp_unlock_wait(lock);
  }
  if (thrower)
    rp_thread_resume(cap, thrower);
}

// The caller holds all wait locks, which this function releases.
static void unlock_and_raise(RpCap *cap, RpThread *target, RpWord exception) {
  bool needs_queue = rp_take_if_blocked(cap, target);
  rp_unlock_all_waits(cap);
  rp_raise_in_thread(cap, target, exception, needs_queue);
}

// A safepoint reloads cap->has_pending_async_exception. The caller holds all wait locks.
static void notify_target(RpCap *cap, RpThread *target) {
  RP_STORE_RELAXED(target->has_pending_exception, true);
  if (target == cap->thread)
    cap->has_pending_async_exception = true;
  else if (target->capability != cap->index)
    rp_request_safepoint(cap->runtime->caps[target->capability], RP_REQUEST_SAFEPOINT);
}

RP_DEFINE_WAIT_FRAME(throwing_info, rp_throw_to, "pp");

// The caller holds all wait locks, and its top frame is the wait frame.
static RP_CODE(wait_for_target) {
  RpThread *target = rp_untag_other(r0);
  bool is_interrupted = rp_is_interrupted(cap);
  if (!is_interrupted) {
    notify_target(cap, target); // first, so that a target that sees the thrower blocked is notified
    rp_enqueue(cap, &target->throwers, &rp_block_thread(cap, RP_THREAD_THROWING)->links);
  }
  rp_unlock_all_waits(cap);
  RP_JUMP(is_interrupted ? rp_interrupt_operation : rp_run_next_thread, RP_UNSET);
}

RP_CODE(rp_throw_to) {
  RpThread *target = rp_untag_other(r0);
  if (RP_LOAD_ACQUIRE(target->state) >= RP_THREAD_RETURNED)
    RP_RETURN_NOTHING();
  RP_SAVE();
  rp_push_wait_frame(cap, &throwing_info, r0, r1);
  rp_lock_all_waits(cap);
  bool is_direct = can_receive_exception(cap, target);
  if (!is_direct && target != cap->thread && !rp_thread_has_finished(target))
    RP_JUMP(wait_for_target, r0);
  cap->sp[0] = (RpWord)&rp_done_frame_info;
  if (is_direct)
    unlock_and_raise(cap, target, r1);
  else
    rp_unlock_all_waits(cap);
  if (target == cap->thread)
    rp_raise_async(cap, r1);
  RP_LOAD();
  if (RP_HEAP_CHECK_FAILS())
    RP_JUMP(rp_safepoint, RP_UNSET);
  RP_RETURN_NOTHING();
}

// Removes one pending exception of the running thread: an error in `error_mask` if there is one.
// Returns 0 if there is none.
static RpWord take_pending_exception(RpCap *cap, unsigned error_mask) {
  RpThread *thread = cap->thread;
  RpWord exception = 0;
  RpLock *lock = rp_lock_object(cap, thread);
  if (thread->pending_errors & error_mask) {
    RpError error = (RpError)__builtin_ctz(thread->pending_errors & error_mask);
    thread->pending_errors &= ~(1U << error);
    exception = rp_make_error(cap, error);
  } else if (thread->throwers.first) {
    RpThread *thrower = rp_dequeue_thread(cap, &thread->throwers);
    exception = rp_get_wait_frame(thrower)->operand;
    rp_wake_thread(cap, thrower);
  }
  rp_refresh_pending_exception(thread);
  cap->has_pending_async_exception = thread->has_pending_exception;
  rp_unlock_wait(lock);
  return exception;
}

void rp_deliver_pending_exception(RpCap *cap) {
  RpWord exception = take_pending_exception(cap, UINT16_MAX);
  if (exception)
    rp_raise_async(cap, exception);
}

// The caller holds all wait locks, which this function releases.
static void unlock_and_throw_error(RpCap *cap, RpThread *target, RpError error) {
  if (can_receive_exception(cap, target)) {
    unlock_and_raise(cap, target, rp_make_error(cap, error));
    return;
  }
  target->pending_errors |= 1U << error;
  notify_target(cap, target);
  rp_unlock_all_waits(cap);
}

static void throw_error_to_self(RpCap *cap, RpError error) {
  rp_lock_all_waits(cap);
  unlock_and_throw_error(cap, cap->thread, error);
}

void rp_interrupt_main_thread(RpCap *cap, RpError error) {
  rp_lock_all_waits(cap);
  const RpCall *call = rp_get_scheduler(cap)->main_call;
  if (call && !rp_thread_has_finished(call->thread))
    unlock_and_throw_error(cap, call->thread, error);
  else
    rp_unlock_all_waits(cap);
}

void rp_report_stack_overflow(RpCap *cap) {
  size_t depth_words = rp_get_underflow_frame(cap->chunk)->depth_words;
  size_t limit_words = cap->runtime->options.max_stack_words;
  if (depth_words > limit_words)
    throw_error_to_self(cap, RP_ERROR_STACK_OVERFLOW);
  if (depth_words / HARD_LIMIT_FACTOR > limit_words)
    rp_raise_async(cap, take_pending_exception(cap, 1U << RP_ERROR_STACK_OVERFLOW));
}

void rp_report_heap_overflow(RpCap *cap) {
  size_t limit_bytes = cap->runtime->options.max_heap_bytes;
  if (limit_bytes != cap->heap->limit_bytes ||
      cap->heap->statistics.live_bytes / HARD_LIMIT_FACTOR > limit_bytes + cap->heap->nursery_bytes)
    rp_fail_out_of_memory(cap);
  rp_interrupt_main_thread(cap, RP_ERROR_HEAP_OVERFLOW);
  // Another thread may be filling the heap. Preempt it, so that the main thread can run.
  if (!cap->thread || !cap->thread->call)
    rp_request_safepoint(cap, RP_REQUEST_SCHEDULER);
}

RpWord rp_get_allocation_limit(const RpCap *cap) {
  const RpThread *thread = cap->thread;
  if (!thread || !RP_READ_SHARED(thread->has_allocation_limit))
    return UINTPTR_MAX;
  RpInt remaining_bytes = (RpInt)(thread->allocation_counter - rp_get_allocation_clock(cap));
  return remaining_bytes < 0 ? 0 : (RpWord)cap->hp + (RpWord)remaining_bytes;
}

void rp_check_allocation_limit(RpCap *cap) {
  if (rp_get_allocation_limit(cap) > 0)
    return;
  cap->thread->allocation_counter = rp_get_allocation_clock(cap) + ALLOCATION_GRACE_BYTES;
  throw_error_to_self(cap, RP_ERROR_ALLOCATION_LIMIT);
}
