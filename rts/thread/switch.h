// Context switches. They are inline because they dominate the cost of an MVar operation.
#pragma once

#include <inttypes.h>

#include "rts/base/trace.h"
#include "rts/stack/chunk.h"
#include "rts/stm/stm.h"
#include "rts/thread/queue.h"
#include "rts/thread/scheduler.h"
#include "rts/thread/steal.h"

RP_INLINE RpScheduler *rp_get_scheduler(const RpCap *cap) {
  return cap->runtime->scheduler;
}

RP_INLINE bool rp_call_has_finished(const RpCap *cap) {
  return cap->task->call && cap->task->call->has_finished;
}

// Saves the running thread's state in its object, and returns the object. `reason` is used only for
// tracing and the eventlog.
RP_INLINE RpThread *rp_thread_suspend(RpCap *cap, RpThreadState reason) {
  RpThread *thread = cap->thread;
  RP_ASSERT(thread && cap->chunk, "only a running thread is suspended");
  RP_TRACE(cap, scheduler, "thread %" PRIu64 " %s", thread->id, rp_describe_thread_state(reason));
  RP_NOTIFY(cap, on_thread_suspended, reason);
  if (RP_UNLIKELY(rp_in_transaction(cap)))
    rp_suspend_transaction(cap);
  RpChunk *chunk = rp_leave_chunk(cap);
  if (RP_UNLIKELY(thread->chunk != chunk))
    rp_write(cap, (RpWord *)&thread->chunk, (RpWord)chunk);
  thread->mask = cap->mask;
  thread->saved_errno = *cap->errno_location;
  thread->allocation_counter -= rp_get_allocation_clock(cap);
  cap->thread = nullptr;
  cap->chunk = nullptr;
  return thread;
}

// Loads the state of `thread` into `cap`. Revalidating its transaction may set `thread->doomed`.
RP_INLINE void rp_thread_resume(RpCap *cap, RpThread *thread) {
  RP_ASSERT(!cap->thread && RP_READ_SHARED(thread->state) == RP_THREAD_RUNNABLE,
            "a runnable thread is resumed, on an idle capability");
  RP_TRACE(cap, scheduler, "thread %" PRIu64 " runs", thread->id);
  RP_NOTIFY(cap, on_thread_resumed, thread);
  cap->thread = thread;
  cap->mask = thread->mask;
  cap->has_pending_async_exception = RP_READ_SHARED(thread->has_pending_exception);
  RP_STORE_RELAXED(cap->switch_count, cap->switch_count + 1);
  *cap->errno_location = thread->saved_errno;
  thread->allocation_counter += rp_get_allocation_clock(cap);
  rp_enter_chunk(cap, thread->chunk);
  if (RP_UNLIKELY(thread->saved_log))
    rp_revalidate_transaction(cap);
  if (RP_UNLIKELY(RP_READ_SHARED(thread->has_allocation_limit) | cap->has_pending_async_exception))
    rp_request_safepoint(cap, RP_REQUEST_SAFEPOINT);
}

// Appends the threads from `first` to `last`, which are linked.
RP_INLINE void rp_splice_run_queue(RpCap *cap, RpThread *first, RpThread *last) {
  if (cap->first_runnable)
    rp_set_link(cap, &cap->last_runnable->links.next, first);
  else
    RP_STORE_RELAXED(cap->first_runnable, first);
  RP_STORE_RELAXED(cap->last_runnable, last);
}

// The next two functions are for a runnable thread that belongs to `cap`.
RP_INLINE void rp_append_to_run_queue(RpCap *cap, RpThread *thread) {
  RP_ASSERT(!thread->links.next && !thread->links.previous && !rp_thread_has_finished(thread),
            "a thread that enters the run queue is alive and in no other queue");
  rp_splice_run_queue(cap, thread, thread);
}

RP_INLINE void rp_prepend_to_run_queue(RpCap *cap, RpThread *thread) {
  rp_set_link(cap, &thread->links.next, cap->first_runnable);
  if (!cap->first_runnable)
    RP_STORE_RELAXED(cap->last_runnable, thread);
  RP_STORE_RELAXED(cap->first_runnable, thread);
}

// Makes `thread`, which is in no queue, runnable. Returns true if it now belongs to `cap`, and
// false if it has been sent to its home. The caller holds a wait lock.
RP_INLINE bool rp_assign_capability(RpCap *cap, RpThread *thread) {
  rp_set_thread_state(thread, RP_THREAD_RUNNABLE);
  return RP_LIKELY(!cap->is_parallel) || rp_assign_capability_slow_path(cap, thread);
}

RP_INLINE void rp_make_runnable(RpCap *cap, RpThread *thread) {
  if (rp_assign_capability(cap, thread))
    rp_append_to_run_queue(cap, thread);
}
