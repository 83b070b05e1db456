// Unwinding: popping frames, and restoring the state that the capability keeps beside the stack. It
// implements the general case of every capture, abort and raise.
#pragma once

#include "rts/control/freeze.h"

// Pops frames until the top frame matches `query` or is a barrier: an update, transaction or stop
// frame. The frames are added to `capture`, or dropped if `capture` is NULL. Returns the kind of
// the top frame.
RpKind rp_unwind(RpCap *cap, RpFrameQuery query, RpCapture *capture);

// Whether unwinding has to stop at the control frame `frame` to handle it specially.
RP_INLINE bool rp_interrupts_run(const RpControlFrame *frame, RpFrameQuery query) {
  return frame->info->kind >= RP_UNDERFLOW_FRAME || rp_may_contain_match(frame, query);
}
