// Frames that save registers, and frames that take no results.
#pragma once

#include "reprise/stack/stack.h"

// Pushes a non-control frame of `size_words` and writes its header. The caller initialises the
// other words.
RP_INLINE RpWord *rp_push_frame(RpCap *cap, const RpInfo *info, size_t size_words) {
  rp_reserve_stack(cap, &cap->sp, &cap->hp, size_words);
  cap->sp -= size_words;
  cap->sp[0] = (RpWord)info;
  return cap->sp;
}

RP_INLINE RpValuesFrame *rp_push_values(RpCap *cap, const RpInfo *info, const RpWord *values,
                                        const char *reps, size_t count) {
  RpValuesFrame *frame =
      (RpValuesFrame *)rp_push_frame(cap, info, RP_WORDS_OF(RpValuesFrame) + count);
  *frame = (RpValuesFrame){.info = info, .reps = reps, .count = count};
  rp_copy_words(frame->values, values, count);
  return frame;
}

// Copies the frame's values to `values`, and returns the new sp.
RP_INLINE RpWord *rp_pop_values(RpValuesFrame *frame, RpWord *values) {
  rp_copy_words(values, frame->values, frame->count);
  return frame->values + frame->count;
}

// Each function below pushes a frame that takes no results, as the top frame of a suspended thread
// must.

// Saves the registers that `reps` describes. The frame passes them to the code of `target`, or
// returns them if `target` is NULL or a frame.
void rp_suspend_registers(RpCap *cap, const RpInfo *target, const char *reps);
// The frame evaluates `pointer`.
void rp_push_evaluation(RpCap *cap, RpWord pointer);
// The frame runs `handler value ()`.
void rp_push_handler_call(RpCap *cap, RpWord handler, RpWord value);

// A frame that holds an action, and runs it.
extern const RpInfo rp_action_frame_info;

// Restores the registers from the frame of rp_suspend_registers, which must be on top.
RP_CODE(rp_restore_registers);
