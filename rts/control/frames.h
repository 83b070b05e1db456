// Control frames, and sequences of frames that contain them.
#pragma once

#include "reprise/control/control.h"
#include "rts/stack/chunk.h"

// Consecutive frames. The link of the last control frame leads to `end` or past it.
typedef struct RpFrames {
  RpWord *start;
  RpWord *end;
  RpControlFrame *first_control; // at or past `end` if there is none
} RpFrames;

// `continue` and `break` work in the body.
#define RP_FOR_EACH_CONTROL(frame, frames)                                                         \
  for (RpControlFrame *frame = (frames).first_control; (RpWord *)(frame) < (frames).end;           \
       (frame) = rp_get_next_control_frame(frame))

RP_INLINE size_t rp_count_frames_words(RpFrames frames) {
  return (size_t)(frames.end - frames.start);
}

// Returns the word offset of the first control frame, or the size of `frames` if there is none.
RP_INLINE size_t rp_get_first_control_offset(RpFrames frames) {
  RpWord *first = (RpWord *)frames.first_control;
  return (size_t)((first < frames.end ? first : frames.end) - frames.start);
}

// Returns the descriptor of a copy of `frames` at `start`.
RP_INLINE RpFrames rp_relocate_frames(RpFrames frames, RpWord *start) {
  return (RpFrames){start, start + rp_count_frames_words(frames),
                    (RpControlFrame *)(start + rp_get_first_control_offset(frames))};
}

// Removes the frames before `boundary` from `*frames`, and returns them.
RP_INLINE RpFrames rp_split_frames(RpFrames *frames, RpWord *boundary) {
  RpFrames front = {frames->start, boundary, frames->first_control};
  frames->start = boundary;
  while ((RpWord *)frames->first_control < boundary)
    frames->first_control = rp_get_next_control_frame(frames->first_control);
  return front;
}

// Returns the last frame boundary from `from` on that is at or before `limit`; at least `from`.
RP_INLINE RpWord *rp_find_frame_boundary(RpFrames frames, RpWord *from, const RpWord *limit) {
  if (frames.end <= limit)
    return frames.end;
  for (RpWord *next; (next = from + rp_get_frame_words(from)) <= limit;)
    from = next;
  return from;
}

// Returns the address of the mask that `frame` restores, or NULL if it restores none: Note [Masks].
RP_INLINE uint8_t *rp_get_outer_mask_slot(RpControlFrame *frame) {
  if (frame->info == &rp_mask_frame_info)
    return &((RpMaskFrame *)frame)->outer_mask;
  RpThawFrame *thaw = (RpThawFrame *)frame;
  if (frame->info == &rp_thaw_frame_info && thaw->last_mask != RP_NO_MASK_FRAME)
    return &thaw->outer_mask;
  return nullptr;
}

RP_INLINE bool rp_owns_chunk(const RpControlFrame *frame) {
  return frame->info == &rp_thaw_frame_info && rp_is_exclusive((const RpThawFrame *)frame);
}

// Capabilities that race here store the same value.
RP_INLINE void rp_share_chunk(RpChunk *chunk) {
  RpWord state = RP_LOAD_RELAXED(chunk->frozen_state);
  if (!(state & RP_CHUNK_IS_SHARED))
    RP_STORE_RELAXED(chunk->frozen_state, state | RP_CHUNK_IS_SHARED);
}

// Marks the chunks of all thaw frames in `frames` as shared, because `frames` is being duplicated.
RP_INLINE void rp_share_chunks(RpFrames frames) {
  RP_FOR_EACH_CONTROL(frame, frames) {
    if (frame->info == &rp_thaw_frame_info)
      rp_share_chunk(((RpThawFrame *)frame)->chunk);
  }
}

// Both functions return NULL if `frames` has no such frame.
RP_INLINE RpControlFrame *rp_find_last_control_frame(RpFrames frames) {
  RpControlFrame *last = nullptr;
  RP_FOR_EACH_CONTROL(frame, frames) {
    last = frame;
  }
  return last;
}

RP_INLINE RpControlFrame *rp_find_last_mask_frame(RpFrames frames) {
  RpControlFrame *last = nullptr;
  RP_FOR_EACH_CONTROL(frame, frames) {
    last = rp_get_outer_mask_slot(frame) ? frame : last;
  }
  return last;
}
