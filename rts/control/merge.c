// Merging adjacent prompts and marks, so that a loop which pushes them in tail position runs in
// constant space. No result depends on where chunks end or on which frames are frozen.
//
// Note [Counted prompts]
// ~~~~~~~~~~~~~~~~~~~~~~
// control0# removes one prompt, so a program can observe how many adjacent prompts have the same
// tag. countedPrompt# therefore stores their count. The newest prompt stays a plain prompt, which
// inline captures recognise; only the slow paths find a counted frame, and they decrement its
// count.
//
//   │ prompt t │   countedPrompt# t   │ prompt t     │   countedPrompt# t   │ prompt t     │
//   │ …        │   ───────────────►   │ counted t, 1 │   ───────────────►   │ counted t, 2 │
#include "rts/control/merge.h"

// Bounds the cost of withMark# over many marks with other keys.
enum { MAX_SCANNED_MARKS = 64 };

static void pop_top_frame(RpCap *cap) {
  cap->sp = rp_pop_control_frame(cap, cap->sp, rp_get_frame_info(cap->sp)->size_words);
}

static void *expose_top_frame(RpCap *cap) {
  rp_expose_top_frame(cap, &cap->sp, &cap->hp);
  return cap->sp;
}

RP_SLOW_PATH void rp_count_top_prompt(RpCap *cap) {
  RpWord tag = ((RpHandlerFrame *)cap->sp)->operand;
  pop_top_frame(cap);
  RpCountedPromptFrame *frame = expose_top_frame(cap);
  if (rp_get_frame_info(frame) == &rp_counted_prompt_frame_info && frame->prompt.operand == tag) {
    frame->count++;
    return;
  }
  frame = rp_push_control_frame(cap, &cap->sp, &cap->hp, &rp_counted_prompt_frame_info,
                                RP_WORDS_OF(RpCountedPromptFrame));
  frame->prompt.operand = tag;
  frame->count = 1;
}

void rp_pop_one_prompt(RpCap *cap) {
  RpCountedPromptFrame *frame = (RpCountedPromptFrame *)cap->sp;
  if (rp_get_frame_info(frame) == &rp_counted_prompt_frame_info && frame->count > 1)
    frame->count--;
  else
    pop_top_frame(cap);
}

// Pops the marks in order to expose any thaw and underflow frames between them. No collection can
// run here, so the copies in `others` need no roots.
RP_SLOW_PATH void rp_remove_adjacent_mark(RpCap *cap, RpWord key) {
  RpMarkFrame others[MAX_SCANNED_MARKS];
  size_t other_count = 0;
  while (other_count < MAX_SCANNED_MARKS &&
         rp_get_frame_info(expose_top_frame(cap)) == &rp_mark_frame_info) {
    RpMarkFrame mark = *(RpMarkFrame *)cap->sp;
    pop_top_frame(cap);
    if (mark.base.operand == key)
      break;
    others[other_count++] = mark;
  }
  while (other_count--)
    rp_push_mark(cap, &cap->sp, &cap->hp, others[other_count].base.operand,
                 others[other_count].value);
}
