// The stack layer: chunks, overflow and underflow, and pushing and popping control frames.
// Note [The stack] in reprise/object/frame.h has a diagram.
//
// Invariants
// - Each chunk of a stack ends with an underflow frame, except the oldest, which ends with a stop
//   frame.
// - cap->control and the links of the control frames chain all control frames of the current chunk,
//   and each link counts the update frames that it passes over.
// - No frame holds a stack address, so frames can be moved or copied.
// - A frame that is returned to has RP_HEADROOM_WORDS free above it.
// - cap->sp and cap->control replace `top` and `link` of the current chunk.
// - The current chunk is young or remembered, so pushing a frame needs no write barrier.
#pragma once

#include "reprise/base/capability.h"
#include "reprise/object/frame.h"

// Ensures that `words` are free above cap->sp. The top frame stays on top. Never collects.
RP_SLOW_PATH void rp_grow_stack(RpCap *cap, size_t words);

// Whether `words` plus RP_HEADROOM_WORDS are free above `sp`.
RP_INLINE bool rp_stack_has_space(RpCap *cap, const RpWord *sp, size_t words) {
  return !RP_STACK_CHECK_FAILS(words + RP_HEADROOM_WORDS);
}

// Grows the stack unless `words` plus RP_HEADROOM_WORDS are free above `*sp`.
RP_INLINE void rp_reserve_stack(RpCap *cap, RpWord **sp, RpWord **hp, size_t words) {
  if (RP_UNLIKELY(!rp_stack_has_space(cap, *sp, words))) {
    rp_save_sp_hp(cap, sp, hp);
    rp_grow_stack(cap, words + RP_HEADROOM_WORDS);
    rp_load_sp_hp(cap, sp, hp);
  }
}

RP_INLINE bool rp_has_control_on_top(const RpCap *cap, const RpWord *sp) {
  return cap->control == (RpLink)sp;
}

RP_INLINE RpControlFrame *rp_get_newest_control_frame(const RpCap *cap) {
  return rp_get_link_target(nullptr, cap->control);
}

// Returns the newest control frame, or NULL if an update frame lies above it.
RP_INLINE RpControlFrame *rp_get_reachable_control_frame(const RpCap *cap) {
  return rp_get_link_update_count(cap->control) ? nullptr : (RpControlFrame *)cap->control;
}

// Returns the link from the address `from` to the newest control frame.
RP_INLINE RpLink rp_make_link_to_newest(const RpCap *cap, const void *from) {
  return cap->control - (RpWord)from;
}

// Makes the target of `link`, which is relative to `from`, the newest control frame.
RP_INLINE void rp_set_newest_control_frame(RpCap *cap, const void *from, RpLink link) {
  cap->control = (RpWord)from + link;
}

// Pushes a control frame and initialises its header and link. The caller initialises the other
// fields.
RP_INLINE void *rp_push_control_frame(RpCap *cap, RpWord **sp, RpWord **hp, const RpInfo *info,
                                      size_t size_words) {
  rp_reserve_stack(cap, sp, hp, size_words);
  *sp -= size_words;
  RpControlFrame *frame = (RpControlFrame *)*sp;
  frame->info = info;
  frame->link = rp_make_link_to_newest(cap, frame);
  cap->control = (RpLink)frame;
  return frame;
}

RP_INLINE void rp_push_handler(RpCap *cap, RpWord **sp, RpWord **hp, const RpInfo *info,
                               RpWord operand) {
  RpHandlerFrame *frame = rp_push_control_frame(cap, sp, hp, info, RP_WORDS_OF(RpHandlerFrame));
  frame->operand = operand;
}

// Pops the control frame `frame` and all frames above it. Returns the new sp.
RP_INLINE RpWord *rp_pop_control_frame(RpCap *cap, void *frame, size_t size_words) {
  RP_ASSERT(rp_get_frame_info(frame)->kind >= RP_PROMPT_FRAME, "a popped frame is a control frame");
  rp_set_newest_control_frame(cap, frame, ((RpControlFrame *)frame)->link);
  return (RpWord *)frame + size_words;
}

// Copies up to RP_COPY_BLOCK_WORDS past the end of `frames`, so the source and the destination both
// need that much slack.
RP_INLINE void rp_copy_off_stack(RpWord *to, const RpWord *frames, size_t count) {
  rp_copy_block(to, frames);
#pragma GCC unroll 1
  for (size_t i = RP_COPY_BLOCK_WORDS; i < count; i += RP_COPY_BLOCK_WORDS)
    rp_copy_block(to + i, frames + i);
}

// Pushes `count` words of frames from a heap object. Up to RP_COPY_BLOCK_WORDS that precede
// `frames` are also copied, into the headroom.
RP_INLINE void rp_copy_onto_stack(RpWord **sp, const RpWord *frames, size_t count) {
  *sp -= count;
  RpInt i = (RpInt)count;
#pragma GCC unroll 1
  do {
    i -= RP_COPY_BLOCK_WORDS;
    rp_copy_block(*sp + i, frames + i);
  } while (i > 0);
}
