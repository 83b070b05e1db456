// Blocking and waking.
//
// Note [Wait frames]
// ~~~~~~~~~~~~~~~~~~
// A blocked thread has a wait frame on top of its stack, which identifies what it waits for. The
// frame's code *retries the operation*. So if an asynchronous exception freezes the frame in a
// thunk, the operation is retried when the thunk is next forced. A thread that completes the
// operation for the blocked thread overwrites the frame with one that only returns.
#pragma once

#include "rts/eval/values.h"
#include "rts/thread/async.h"
#include "rts/thread/switch.h"

typedef struct RpWaitFrame {
  const RpInfo *info;
  RpWord object; // the object that contains the thread's queue
  RpWord operand;
} RpWaitFrame;

extern const RpInfo rp_done_frame_info, rp_done_with_value_frame_info;

// Defines the info table of a wait frame that passes its two slots to `operation` in r0 and r1.
#define RP_DEFINE_WAIT_FRAME(info_name, operation, slots)                                          \
  static RP_CODE(redo_##info_name) {                                                               \
    RpWaitFrame frame = *(RpWaitFrame *)sp;                                                        \
    sp += RP_WORDS_OF(RpWaitFrame);                                                                \
    RP_JUMP(operation, frame.object, frame.operand);                                               \
  }                                                                                                \
  static const RpInfo info_name = RP_FRAME_INFO(redo_##info_name, slots, "")

// The caller holds no wait lock, because growing the stack may update thunks.
RP_INLINE void rp_push_wait_frame(RpCap *cap, const RpInfo *info, RpWord object, RpWord operand) {
  *(RpWaitFrame *)rp_push_frame(cap, info, RP_WORDS_OF(RpWaitFrame)) =
      (RpWaitFrame){info, object, operand};
}

RP_INLINE RpWaitFrame *rp_get_wait_frame(const RpThread *thread) {
  RP_ASSERT(rp_get_frame_info(rp_get_chunk_top(thread->chunk))->size_words ==
                RP_WORDS_OF(RpWaitFrame),
            "a blocked thread has a wait frame on top");
  return (RpWaitFrame *)rp_get_chunk_top(thread->chunk);
}

// Whether an interruptible operation, after pushing its wait frame, must jump to
// rp_interrupt_operation instead of blocking. The answer is final only under a wait lock.
RP_INLINE bool rp_is_interrupted(const RpCap *cap) {
  return RP_UNLIKELY(RP_READ_SHARED(cap->thread->has_pending_exception) &&
                     cap->mask != RP_MASKED_UNINTERRUPTIBLE);
}

// Delivers a pending exception to the running thread. Jumped to after RP_SAVE.
RP_CODE(rp_interrupt_operation);

// Returns to the wait frame on top, which retries its operation. Jumped to after RP_SAVE.
RP_CODE(rp_retry_operation);

RP_SLOW_PATH void rp_track_thread(RpCap *cap, RpThread *thread);

// Suspends the running thread and returns it. The caller adds it to a queue or the timer heap.
RP_INLINE RpThread *rp_block_thread(RpCap *cap, RpThreadState state) {
  RpThread *thread = rp_thread_suspend(cap, state);
  rp_set_thread_state(thread, state);
  if (RP_UNLIKELY(!thread->is_tracked))
    rp_track_thread(cap, thread);
  return thread;
}

// `thread` must have been removed from its queue, and its operation must be complete.
RP_INLINE void rp_wake_thread(RpCap *cap, RpThread *thread) {
  rp_get_wait_frame(thread)->info = &rp_done_frame_info;
  rp_make_runnable(cap, thread);
}

// Like rp_wake_thread, but the operation returns `value`.
RP_INLINE void rp_wake_thread_with_value(RpCap *cap, RpThread *thread, RpWord value) {
  RpWaitFrame *frame = rp_get_wait_frame(thread);
  frame->info = &rp_done_with_value_frame_info;
  frame->object = value;
  rp_ensure_remembered(cap, thread->chunk, thread->chunk->remembered);
  rp_make_runnable(cap, thread);
}

// Removes the blocked `thread` from whatever it waits in. Its wait frame is unchanged, so it will
// retry the operation. The caller holds the lock of the wait, and makes the thread runnable.
void rp_cancel_wait(RpCap *cap, RpThread *thread);

// Cancels the wait of `thread` if it is blocked, and returns whether it was. The thread then
// belongs to `cap`, and is runnable but in no queue. The caller holds all wait locks, or has
// stopped the world.
bool rp_take_if_blocked(RpCap *cap, RpThread *thread);
