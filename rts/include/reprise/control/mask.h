// Masking asynchronous exceptions.
//
// Note [Masks]
// ~~~~~~~~~~~~
// cap->mask is the current masking state. A change of state pushes a mask frame that holds the
// previous state, and any operation that pops the frame restores that state. After a capture, the
// state is therefore that of the prompt. A continuation that holds mask frames reinstates the state
// at its capture, and the copy of its outermost mask frame gets the resumer's state. While that
// mask frame is frozen, its thaw frame holds the state, and counts as a mask frame itself.
#pragma once

#include "reprise/control/control.h"

// Returns false if `mask` unmasks a pending asynchronous exception, and requests its delivery.
RP_INLINE bool rp_set_mask(RpCap *cap, RpMask mask) {
  cap->mask = mask;
  if (RP_LIKELY(mask != RP_UNMASKED || !cap->has_pending_async_exception))
    return true;
  rp_request_safepoint(cap, RP_REQUEST_DELIVERY);
  return false;
}

// As in GHC, an unmask directly above the frame of a mask, or the reverse, pops that frame, so that
// loops run in constant stack space. A capture can observe the difference, so the result must not
// depend on chunk boundaries.
RP_INLINE bool rp_push_mask(RpCap *cap, RpWord **sp, RpWord **hp, RpMask mask) {
  RpMask outer = cap->mask;
  if (mask == outer)
    return true;
  rp_expose_top_frame(cap, sp, hp);
  RpMaskFrame *top = (RpMaskFrame *)*sp;
  if (top->control.info == &rp_mask_frame_info && top->outer_mask == mask &&
      (mask == RP_UNMASKED || outer == RP_UNMASKED)) {
    *sp = rp_pop_control_frame(cap, top, RP_WORDS_OF(RpMaskFrame));
  } else {
    top = rp_push_control_frame(cap, sp, hp, &rp_mask_frame_info, RP_WORDS_OF(RpMaskFrame));
    top->outer_mask = outer;
  }
  return rp_set_mask(cap, mask);
}
