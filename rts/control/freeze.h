// Building a continuation from the sequences of frames that unwinding pops.
#pragma once

#include "rts/base/vector.h"
#include "rts/control/search.h"

// The frames of a continuation under construction, newest first.
typedef struct RpCapture {
  RpVector *words;
  RpLink first;        // from the first word to the first control frame, or else to the end
  size_t last_control; // a word offset, valid if there is a control frame
  RpFrameQuery query;  // the target of unwinding, which none of these frames matches
  uint8_t mask;
} RpCapture;

RpCapture rp_begin_capture(RpCap *cap, RpFrameQuery query);

// Appends `frames` below the frames added so far. `chunk` is their chunk if it holds no other
// frames, and otherwise NULL. Returns whether `chunk` was frozen in place.
bool rp_capture_frames(RpCap *cap, RpCapture *capture, RpFrames frames, RpChunk *chunk);

// `reset_operand` is the operand of the reset that the continuation reinstates, or 0 if there is
// none.
RpWord rp_end_capture(RpCap *cap, RpCapture *capture, RpWord reset_operand);
