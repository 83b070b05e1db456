// The thread layer: threads, the scheduler, safepoints, blocking and asynchronous exceptions.
//
// Invariants
// - An unfinished thread is running, in a run queue or an inbox, in a foreign call, or blocked. It
//   is in at most one queue.
// - A blocked thread belongs to a wait lock, and any other to its `capability`: Note [Wait locks].
// - The running thread's mask, errno, stack top and transaction log are in the capability. Those of
//   a suspended thread are in its object.
// - The top frame of a suspended thread takes no results, unless the thread is in a foreign call.
//   The top frame of a blocked thread is a wait frame.
// - A thread that has ever blocked is in `tracked_threads` until it finishes: Note [Deadlock].
// - Threads switch only at safepoints and in blocking primops.
#pragma once

#include "reprise/object/frame.h"
#include "reprise/thread/concurrent.h"

// The numbers are those of GHC's threadStatus#.
typedef enum RpThreadState {
  RP_THREAD_RUNNABLE = 0,
  RP_THREAD_ON_MVAR = 1,
  RP_THREAD_ON_BLACKHOLE = 2,
  RP_THREAD_ON_READ = 3,
  RP_THREAD_ON_WRITE = 4,
  RP_THREAD_SLEEPING = 5,
  RP_THREAD_ON_STM = 6,
  RP_THREAD_IN_FOREIGN_CALL =
      10, // only while that call has called back, or has lost its capability
  RP_THREAD_THROWING = 12,
  RP_THREAD_READING_MVAR = 14,
  RP_THREAD_RETURNED = 16,
  RP_THREAD_DIED = 17,
} RpThreadState;

struct RpThread {
  RpWaiter links;
  // The newest stack chunk, while the thread is suspended. While the thread runs, this field is
  // stale and is cleared before a collection.
  RpChunk *chunk;
  RpQueue throwers; // threads that are blocked throwing an exception to this one
  union {
    RpWord result; // the uncaught exception that terminated the thread
    RpThread *timer_heap_child;
  };
  struct RpSavedLog *saved_log; // if the thread was suspended inside a transaction
  RpByteArray *label;

  RpWord id;
  RpWord allocation_counter; // see rp_get_allocation_clock
  RpWord deadline_ns;
  struct RpCall *call; // the call from C that runs the thread, or NULL
  int saved_errno;
  uint16_t pending_errors; // a bit for each undelivered RpError
  uint8_t state;
  uint8_t mask;       // valid while the thread is suspended
  uint8_t capability; // the index of the capability that runs it or has it queued
  uint8_t home; // the index of the capability that it must run on, if it is pinned or has a call
  bool has_pending_exception; // whether it has throwers or pending errors; read without a lock
  bool pinned;                // whether forkOn# created the thread
  bool has_allocation_limit;
  bool is_tracked; // whether it is in `tracked_threads`: Note [Deadlock]
  bool doomed;     // whether its transaction has read a value that is now stale
};

// Creates a suspended, unmasked thread that will run `action ()`. The thread is in no queue.
RpThread *rp_thread_new(RpCap *cap, RpWord action);
// These threads start by returning to a frame that has the header `info` and the payload `operand`.
// The second is the thread of a call from C.
RpThread *rp_thread_new_with_frame(RpCap *cap, const RpInfo *info, RpWord operand);
RpThread *rp_new_callback_thread(RpCap *cap, const RpInfo *info, RpWord operand);

// Terminates the running thread and discards its stack. Afterwards no thread is running.
void rp_thread_finish(RpCap *cap, RpThreadState state, RpWord result);

// For traces: what a thread does when it enters `state`.
const char *rp_describe_thread_state(RpThreadState state);

RP_INLINE bool rp_thread_has_finished(const RpThread *thread) {
  return RP_READ_SHARED(thread->state) >= RP_THREAD_RETURNED;
}

// Other capabilities read the state of a thread that they do not own.
RP_INLINE void rp_set_thread_state(RpThread *thread, RpThreadState state) {
  RP_STORE_RELEASE(thread->state, state);
}

RP_INLINE bool rp_thread_is_blocked(const RpThread *thread) {
  RpThreadState state = RP_READ_SHARED(thread->state);
  return state != RP_THREAD_RUNNABLE && state != RP_THREAD_IN_FOREIGN_CALL &&
         state < RP_THREAD_RETURNED;
}

// Must follow a change of `throwers` or `pending_errors`, under the thread's lock.
RP_INLINE void rp_refresh_pending_exception(RpThread *thread) {
  RP_STORE_RELAXED(thread->has_pending_exception, thread->throwers.first || thread->pending_errors);
}

// A clock that advances by one per allocated byte. A thread's allocation counter counts down, so
// while the thread runs, `allocation_counter` holds the counter plus this clock.
RP_INLINE RpWord rp_get_allocation_clock(const RpCap *cap) {
  return cap->statistics.allocated_bytes + (RpWord)cap->hp;
}
