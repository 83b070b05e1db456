// Thawing: returning frozen frames to the stack.
//
// Note [Frozen frames]
// ~~~~~~~~~~~~~~~~~~~~
// A thaw frame represents a sequence of frames in a chunk that is not part of any stack. It is a
// small frame like any other, so it can itself be captured, copied and frozen. Returning to it
// reinstates frames in one of two ways, which correspond to the multi-shot and one-shot stack
// segments of Hieb, Dybvig and Bruggeman (1990) and Bruggeman, Waddell and Dybvig (1996).
//
// If the chunk may be shared, the next few frames are *copied*, and the thaw frame advances:
//
//      stack          frozen                  stack          frozen
//                     │ a │                   │ a    │       │ a │
//   │ thaw │ ───────► │ b │        ═►         │ b    │       │ b │
//   │ …    │          │ c │                   │ thaw │ ────► │ c │
//
// If the thaw frame is the only reference to the chunk, the chunk is *relinked*: it gets an
// underflow frame that points at the current stack, and runs in place.
//
//      stack          frozen                  older            current
//                     │ a │                                  │ a         │
//   │ thaw │ ───────► │ b │        ═►                        │ b         │
//   │ …    │          │ c │                   │ … │ ◄─────── │ underflow │
//
// A chunk is exclusive when it is frozen. It stays exclusive only while every continuation that
// refers to it, directly or indirectly, is resumed one-shot. Any other copy of its thaw frame sets
// RP_CHUNK_IS_SHARED.
#pragma once

#include "rts/control/search.h"

// The approximate number of words that one return to a thaw frame copies.
enum { RP_THAW_WORDS = 8 };

RP_INLINE RpFrames rp_get_frozen_frames(const RpThawFrame *thaw) {
  RpWord *words = thaw->chunk->words;
  return (RpFrames){words + thaw->from, words + thaw->to,
                    (RpControlFrame *)(words + thaw->first_control)};
}

// Sets `last_mask` and `outer_mask` of `thaw` from `frames`, the frames that it represents.
RP_INLINE void rp_record_last_mask(RpThawFrame *thaw, RpFrames frames) {
  RpControlFrame *last = rp_find_last_mask_frame(frames);
  thaw->last_mask = last ? rp_get_word_offset(thaw->chunk->words, last) : RP_NO_MASK_FRAME;
  if (last)
    thaw->outer_mask = *rp_get_outer_mask_slot(last);
}

// Returns the first frozen frame of `thaw` that matches `query` or may contain a match, or NULL.
RpControlFrame *rp_find_frozen_candidate(RpThawFrame *thaw, RpFrameQuery query);

// Splits the thaw frame on top of the stack around the result of rp_find_frozen_candidate, and
// thaws that frame.
void rp_expose_candidate(RpCap *cap, RpFrameQuery query);
