// A read-only iterator over frames, which descends through underflow and thaw frames.
#pragma once

#include "reprise/object/frame.h"
#include "rts/base/vector.h"

typedef struct RpWalk {
  RpCap *cap;
  const RpWord *next;
  const RpWord *end;
  const RpChunk *chunk; // holds the frame last returned; NULL within the initial range
  RpVector suspended;   // a stack of `next`, `end` and `chunk`, restored after frozen frames
} RpWalk;

// No collection may run until rp_walk_end.
RpWalk rp_walk_frames(RpCap *cap, const RpWord *from, const RpWord *to);
RpWalk rp_walk_stack(RpCap *cap);
// Returns the next frame, or NULL at the end. Never returns an underflow or thaw frame.
const RpWord *rp_walk_next(RpWalk *walk);
void rp_walk_end(RpWalk *walk);
