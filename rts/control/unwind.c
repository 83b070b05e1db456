#include "rts/control/unwind.h"

#include "rts/control/thaw.h"

static bool is_end_of_run(RpControlFrame *frame, RpFrameQuery query) {
  if (rp_may_contain_match(frame, query))
    return rp_find_frozen_candidate((RpThawFrame *)frame, query);
  return rp_matches_query(frame, query) || rp_interrupts_run(frame, query);
}

// Pops frames of the current chunk up to the first that ends the run, and returns them.
static RpFrames pop_run(RpCap *cap, RpFrameQuery query) {
  RpFrames run = {
      .start = cap->sp, .end = cap->sp, .first_control = rp_get_newest_control_frame(cap)};
  RpControlFrame *frame;
  while ((frame = rp_get_reachable_control_frame(cap)) && !is_end_of_run(frame, query)) {
    const uint8_t *outer_mask = rp_get_outer_mask_slot(frame);
    if (outer_mask)
      cap->mask = *outer_mask;
    run.end = rp_pop_control_frame(cap, frame, frame->info->size_words);
  }
  if (frame)
    run.end = (RpWord *)frame;
  else
    while (rp_get_frame_info(run.end)->kind != RP_UPDATE_FRAME)
      run.end += rp_get_frame_words(run.end);
  cap->sp = run.end;
  return run;
}

RpKind rp_unwind(RpCap *cap, RpFrameQuery query, RpCapture *capture) {
  for (;;) {
    RpFrames run = pop_run(cap, query);
    RpKind kind = rp_get_frame_info(cap->sp)->kind;
    RpChunk *whole_chunk = kind == RP_UNDERFLOW_FRAME ? cap->chunk : nullptr;
    if (capture && rp_capture_frames(cap, capture, run, whole_chunk))
      rp_enter_chunk(cap, ((RpUnderflowFrame *)cap->sp)->older);
    else if (kind == RP_UNDERFLOW_FRAME)
      rp_handle_underflow(cap);
    else if (kind == RP_THAW_FRAME)
      rp_expose_candidate(cap, query);
    else
      return kind;
  }
}
