// Barrier frames, which no capture can cross: transaction frames and the stop frame. Update frames
// are handled separately. The layers that define barrier frames specify how unwinding treats them.
#pragma once

#include "reprise/base/program.h"
#include "reprise/object/frame.h"

// The info table of each frame whose kind is RP_TRANSACTION_FRAME or RP_STOP_FRAME.
typedef struct RpBarrierInfo {
  RpInfo info;
  RpError capture_error; // for a capture that reaches the frame before its prompt
  bool catches;          // whether it catches every synchronous exception: Note [Backtraces]
  // Called when an exception reaches this frame on top of the stack. Returns the handler to run, or
  // pops the frame and returns 0 if the exception propagates.
  RpWord (*abandon)(RpCap *cap);
  // Called for an asynchronous exception. Replaces this frame, on top of the stack, by a frame that
  // takes no results and repeats the operation. NULL for the stop frame.
  void (*rewind)(RpCap *cap);
} RpBarrierInfo;

// Returns NULL if `frame` is not a barrier.
RP_INLINE const RpBarrierInfo *rp_get_barrier_info(const void *frame) {
  const RpInfo *info = rp_get_frame_info(frame);
  return info->kind >= RP_TRANSACTION_FRAME ? (const RpBarrierInfo *)info : nullptr;
}
