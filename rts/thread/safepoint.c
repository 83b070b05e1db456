#include "rts/thread/safepoint.h"

#include <errno.h>

#include "rts/base/sizes.h"
#include "rts/control/raise.h"
#include "rts/eval/values.h"
#include "rts/gc/gc.h"
#include "rts/heap/heap.h"
#include "rts/heap/ownership.h"
#include "rts/stm/transaction.h"
#include "rts/thread/async.h"
#include "rts/thread/blackhole.h"
#include "rts/thread/deadlock.h"
#include "rts/thread/fork_child.h"
#include "rts/thread/shutdown.h"
#include "rts/thread/slice.h"
#include "rts/thread/switch.h"
#include "rts/weak/finalise.h"

void rp_reset_limits(RpCap *cap) {
  RpWord thread_limit = rp_min(rp_get_slice_limit(cap), rp_get_allocation_limit(cap));
  if (RP_UNLIKELY(cap->sample_clock))
    thread_limit = rp_min(
        thread_limit, rp_max(cap->sample_clock - cap->statistics.allocated_bytes, (RpWord)cap->hp));
  __atomic_store_n(&cap->hp_limit, rp_min(rp_get_nursery_limit(cap), thread_limit),
                   __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&cap->requests, __ATOMIC_SEQ_CST))
    __atomic_store_n(&cap->hp_limit, 0, __ATOMIC_RELAXED);
  rp_reset_stack_limit(cap);
}

void rp_serve_other_capabilities(RpCap *cap, unsigned requests) {
  rp_leave_if_stopped(cap);
  if (!cap->is_parallel)
    return;
  if (requests & RP_REQUEST_NURSERY)
    rp_share_nursery(cap);
  if (rp_is_world_stopping(cap))
    rp_join_world(cap);
  rp_receive_threads(cap);
}

// The world must be stopped, and is restarted.
static void collect_and_restart(RpCap *cap, bool major) {
  bool within_limit = rp_collect(cap, major);
  RP_FOR_EACH_CAPABILITY(other, cap->runtime) {
    if (other != cap)
      __atomic_fetch_and(&other->requests, ~(unsigned)RP_REQUEST_COLLECTION, __ATOMIC_RELAXED);
  }
  rp_break_deadlocks(cap);
  RpWord finalisers = rp_take_pending_finalisers(cap);
  // The thread is pinned, so that a program that collects and then yields has run its finalisers.
  if (finalisers)
    rp_fork_pinned_thread(cap, cap->index, finalisers, RP_UNMASKED);
  if (!within_limit)
    rp_report_heap_overflow(cap);
  rp_restart_world(cap);
}

void rp_collect_at_safepoint(RpCap *cap, bool major) {
  rp_stop_world(cap);
  collect_and_restart(cap, major);
}

void rp_collect_for_c(RpCap *cap, bool major) {
  rp_collect_at_safepoint(cap, major);
  __atomic_fetch_and(&cap->requests, ~(unsigned)RP_REQUEST_COLLECTION, __ATOMIC_SEQ_CST);
  rp_request_safepoint(cap, RP_REQUEST_SAFEPOINT); // any safepoint sets the new limits
}

void rp_collect_if_due(RpCap *cap) {
  if (__atomic_load_n(&cap->requests, __ATOMIC_RELAXED) & RP_REQUEST_COLLECTION ||
      (RpWord)cap->hp > rp_get_nursery_limit(cap))
    rp_collect_for_c(cap, false);
}

static RpWord count_collections(const RpCap *cap) {
  return cap->heap->statistics.minor_collections + cap->heap->statistics.major_collections;
}

// Handles all `requests` except for the thread switch. Preserves the thread's errno.
static void handle_requests(RpCap *cap, unsigned requests) {
  int saved_errno = errno;
  RpWord collection_count = count_collections(cap);
  cap->local_scheduler->may_unwind = true;
  rp_serve_other_capabilities(cap, requests);
  cap->local_scheduler->may_unwind = false;
  rp_restart_slicing_after_fork(cap);
  if (requests & RP_REQUEST_FAILURE)
    rp_fail_on_api_misuse(cap);
  if (requests & RP_REQUEST_RAISE) {
    RpWord exception = cap->pending_exception;
    cap->pending_exception = 0;
    rp_raise(cap, exception);
  }
  rp_restart_if_doomed(cap);
  if (requests & RP_REQUEST_STACK_OVERFLOW)
    rp_report_stack_overflow(cap);
  bool is_due = (requests & RP_REQUEST_COLLECTION && collection_count == count_collections(cap)) ||
                (RpWord)cap->hp > rp_get_nursery_limit(cap);
  if (is_due && rp_try_stop_world(cap))
    collect_and_restart(cap, false);
  if (requests & RP_REQUEST_SCHEDULER)
    rp_check_events(cap);
  if (requests & RP_REQUEST_THREADS)
    rp_share_threads(cap);
  rp_restart_if_doomed(cap);
  rp_check_allocation_limit(cap);
  cap->has_pending_async_exception = RP_LOAD_RELAXED(cap->thread->has_pending_exception);
  if (cap->has_pending_async_exception && cap->mask == RP_UNMASKED)
    rp_deliver_pending_exception(cap);
  errno = saved_errno;
}

// r0 is whether the thread may be preempted. Returning instead of jumping transfers control to
// rp_run_task_threads.
static RP_CODE(run_safepoint) {
  RP_SAVE();
  unsigned requests = __atomic_exchange_n(&cap->requests, 0, __ATOMIC_SEQ_CST);
  bool allocation_slice_ended = (RpWord)hp > rp_get_slice_limit(cap);
  if (allocation_slice_ended)
    requests |= RP_REQUEST_SCHEDULER;
  handle_requests(cap, requests);
  if (allocation_slice_ended)
    rp_begin_allocation_slice(cap);
  rp_reset_limits(cap);
  if (RP_UNLIKELY(rp_call_has_finished(cap) || rp_has_waiting_task(cap))) {
    rp_requeue_thread(cap);
    if (!rp_call_has_finished(cap))
      rp_yield_capability(cap);
    return;
  }
  if (RP_UNLIKELY(cap->is_parallel && RP_LOAD_ACQUIRE(cap->runtime->loader) &&
                  !cap->task->recovery)) {
    // The loader has started on another capability, and rp_run_code has to enter through it.
    rp_prepend_to_run_queue(cap, rp_thread_suspend(cap, RP_THREAD_RUNNABLE));
    return;
  }
  if (rp_must_migrate(cap) || (r0 && requests & RP_REQUEST_SCHEDULER && rp_should_preempt(cap))) {
    rp_requeue_thread(cap);
    rp_migrate_threads(cap);
    RP_JUMP(rp_run_next_thread, RP_UNSET);
  }
  RP_LOAD();
  RP_RETURN_NOTHING();
}

static RP_CODE(run_preemptible_safepoint) {
  RP_JUMP(run_safepoint, true);
}

RP_CODE(rp_safepoint_after_switch) {
  RP_JUMP(run_safepoint, false);
}

const RpSchedulerHooks rp_scheduler_hooks = {
    .safepoint = run_preemptible_safepoint,
    .enter_blackhole = rp_wait_for_blackhole,
    .update_awaited_blackhole = rp_update_awaited_blackhole,
    .share_object = rp_share_object,
    .announce_stop = rp_announce_stop,
    .leave_stopped_runtime = rp_leave_stopped_runtime,
    .prepare_fork = rp_prepare_fork,
    .finish_fork = rp_finish_fork,
};
