// The control layer: prompts, marks, masks, continuations and exceptions. This header has the fast
// paths of capture and resume, and rts/control/ has the general cases.
//
// Invariants
// - A continuation holds no update, transaction, underflow or stop frame.
// - A continuation is immutable except for `flags`, which only advances: from fresh to shared (by
//   clearing RP_OWNS_CHUNKS), and from either to consumed. Only the profiler changes its header.
// - A frozen chunk is immutable except for `frozen_state`. The exception is a chunk that is not
//   shared and whose one thaw frame is on a stack: that chunk belongs to the stack.
// - Code that duplicates a thaw frame first marks its chunk as shared.
// - An operation that fails changes nothing on the stack.
// - Code that pops a mask frame restores the frame's mask: Note [Masks].
//
// Note [Continuations]
// ~~~~~~~~~~~~~~~~~~~~
// A continuation is always a small object that holds a copy of a few frames. Capture copies them
// off the stack, and resume copies them back. Above the copy limit, all frames except the newest
// are frozen, and a thaw frame represents them: Note [Frozen frames] in rts/control/thaw.h.
//
//      stack                continuation            frozen chunks
//   │ frame a │           │ frame a    │
//   │ frame b │           │ thaw frame │ ────────►  │ frame b │
//   │   …     │  capture  │ thaw frame │ ──┐        │   …     │
//   │ frame z │  ──────►                   └─────►  │ frame z │
//   │ prompt  │
//
// The cost of a resume is therefore independent of the depth, as is the cost of recapturing the
// resumed frames.
//
// Note [Control primops]
// ~~~~~~~~~~~~~~~~~~~~~~
// A control primop only changes the stack. The compiler emits the step that follows (running the
// action, calling the handler or returning the value), so it can inline a lambda there. The primop
// returns false if an exception is pending: its own, or an asynchronous exception that it unmasked.
// The following step then starts with a safepoint, which raises the exception.
//
// Note [Resets]
// ~~~~~~~~~~~~~
// A reset (Danvy and Filinski 1990) is a prompt frame whose operand is an immediate that holds 60
// bits of its answer type. A shift uses its own answer type in place of a tag, so the fast path is
// one equality test. The slow path stops at the nearest reset of any type, and raises an exception
// unless the two types are equal or one is RP_UNTYPED_RESET. A continuation that reinstates a reset
// stores the operand in a word after its frames.
#pragma once

#include "reprise/heap/allocate.h"
#include "reprise/object/continuation.h"
#include "reprise/stack/stack.h"

extern const RpInfo rp_prompt_tag_info, rp_continuation_info;
extern const RpInfo rp_prompt_frame_info, rp_counted_prompt_frame_info, rp_catch_frame_info,
    rp_catch_traced_frame_info, rp_clean_up_frame_info, rp_mark_frame_info, rp_mask_frame_info,
    rp_thaw_frame_info;

// The operand of a reset whose answer type is 0, which is compatible with every type.
#define RP_UNTYPED_RESET ((RpWord)1 << 63 | RP_BOX_TAG)

// The id that searches use for all resets. The ids of prompt tags start at 1.
enum { RP_RESET_ID = 0 };

RP_INLINE RpWord rp_make_reset_operand(RpWord answer_type) {
  return answer_type << RP_BOX_SHIFT | RP_UNTYPED_RESET;
}

RP_INLINE bool rp_is_reset(const RpControlFrame *frame) {
  return frame->info == &rp_prompt_frame_info &&
         rp_is_immediate(((const RpHandlerFrame *)frame)->operand);
}

RP_INLINE RpWord rp_get_prompt_id(RpWord operand, bool is_reset) {
  return is_reset ? RP_RESET_ID : ((const RpPromptTag *)rp_untag_other(operand))->id;
}

// Each slow path sets a bit in cap->requests if an exception is pending.
RP_SLOW_PATH void rp_capture_slow_path(RpCap *cap, RpWord tag, bool keep_prompt);
RP_SLOW_PATH void rp_abort_slow_path(RpCap *cap, RpWord tag, bool keep_prompt);
RP_SLOW_PATH void rp_resume_slow_path(RpCap *cap, RpContinuation *continuation, bool consume);

// Thaws or underflows until the top frame is neither a thaw frame nor an underflow frame.
RP_SLOW_PATH void rp_expose_top_frame_slow_path(RpCap *cap);

// The inline test for that slow path. Returns whether the top frame was a thaw or underflow frame.
RP_INLINE bool rp_expose_top_frame(RpCap *cap, RpWord **sp, RpWord **hp) {
  RpKind kind = rp_get_frame_info(*sp)->kind;
  if (RP_LIKELY(kind != RP_THAW_FRAME && kind != RP_UNDERFLOW_FRAME))
    return false;
  rp_save_sp_hp(cap, sp, hp);
  rp_expose_top_frame_slow_path(cap);
  rp_load_sp_hp(cap, sp, hp);
  return true;
}

RP_INLINE void rp_push_mark(RpCap *cap, RpWord **sp, RpWord **hp, RpWord key, RpWord value) {
  RpMarkFrame *frame =
      rp_push_control_frame(cap, sp, hp, &rp_mark_frame_info, RP_WORDS_OF(RpMarkFrame));
  frame->base.operand = key;
  frame->value = value;
}

// Pops the plain prompt on top of the stack, and adds it to a counted prompt.
RP_SLOW_PATH void rp_count_top_prompt(RpCap *cap);
// Removes the binding of `key`, if it is among the marks on top of the stack.
RP_SLOW_PATH void rp_remove_adjacent_mark(RpCap *cap, RpWord key);

RP_INLINE bool rp_has_no_pending_exception(RpCap *cap) {
  return RP_LIKELY(!(RP_READ_SHARED(cap->requests) & (RP_REQUEST_RAISE | RP_REQUEST_DELIVERY)));
}

RP_INLINE bool rp_is_prompt(const RpControlFrame *frame, RpWord tag) {
  return frame->info == &rp_prompt_frame_info && ((const RpHandlerFrame *)frame)->operand == tag;
}

// Pops the frames above `prompt`, and `prompt` too unless `keep_prompt`. Returns the new sp.
RP_INLINE RpWord *rp_pop_frames_to_prompt(RpCap *cap, RpControlFrame *prompt, bool keep_prompt) {
  if (!keep_prompt)
    return rp_pop_control_frame(cap, prompt, RP_WORDS_OF(RpHandlerFrame));
  cap->control = (RpLink)prompt;
  return (RpWord *)prompt;
}

// Whether the top frame is a plain prompt with `operand`, thawing it first if necessary.
RP_INLINE bool rp_has_prompt_on_top(RpCap *cap, RpWord **sp, RpWord **hp, RpWord operand) {
  return rp_has_control_on_top(cap, *sp) &&
         (rp_is_prompt((RpControlFrame *)*sp, operand) ||
          (rp_expose_top_frame(cap, sp, hp) && rp_is_prompt((RpControlFrame *)*sp, operand)));
}

// Two adjacent equal resets are equivalent to one, so a loop of tail resumptions runs in constant
// stack space.
RP_INLINE void rp_push_reset(RpCap *cap, RpWord **sp, RpWord **hp, RpWord operand) {
  if (!rp_has_prompt_on_top(cap, sp, hp, operand))
    rp_push_handler(cap, sp, hp, &rp_prompt_frame_info, operand);
}

// Initialises `memory` as a continuation that holds a copy of `frames`, and returns its tagged
// pointer.
RP_INLINE RpWord rp_make_continuation(RpCap *cap, void *memory, const RpWord *frames,
                                      size_t size_words, RpWord metadata) {
  RpContinuation *continuation = memory;
  continuation->info = &rp_continuation_info;
  continuation->metadata = metadata;
  rp_copy_off_stack(continuation->frames, frames, size_words);
  cap->statistics.words_captured += size_words;
  return (RpWord)continuation + RP_CONTINUATION_TAG;
}

// Whether `thaw` is the only reference to its frozen chunk, so that the frames can run in place.
RP_INLINE bool rp_is_exclusive(const RpThawFrame *thaw) {
  return !(RP_READ_SHARED(thaw->chunk->frozen_state) & RP_CHUNK_IS_SHARED);
}

// Whether `frame` is a thaw frame that restores no mask and is known to hold no prompt for `tag`,
// as a capture to `tag` leaves it.
RP_INLINE bool rp_is_plain_thaw(const RpThawFrame *frame, RpWord tag, bool is_reset) {
  return frame->control.info == &rp_thaw_frame_info && frame->last_mask == RP_NO_MASK_FRAME &&
         frame->failed_search_kind == RP_PROMPT_FRAME &&
         frame->failed_search_id == rp_get_prompt_id(tag, is_reset);
}

// Captures the frames above `prompt`, which must be within the copy limit. With `keep_prompt`, the
// prompt is a reset that the continuation reinstates. `metadata` need only describe the control
// frames.
RP_INLINE RpWord rp_capture_shallow(RpCap *cap, RpWord **sp, RpWord **hp, RpControlFrame *prompt,
                                    bool keep_prompt, RpWord metadata) {
  size_t size_words = (size_t)((RpWord *)prompt - *sp);
  unsigned flags = keep_prompt ? RP_REINSTATES_RESET : 0;
  RpWord operand = ((RpHandlerFrame *)prompt)->operand;
  metadata |= rp_pack_metadata(size_words, flags, 0, 0);
  RpContinuation *memory = rp_bump(hp, rp_count_continuation_words(size_words, flags));
  RpWord continuation = rp_make_continuation(cap, memory, *sp, size_words, metadata);
  if (keep_prompt)
    memory->frames[size_words] = operand;
  cap->statistics.captures++;
  *sp = rp_pop_frames_to_prompt(cap, prompt, keep_prompt);
  return continuation;
}

// Returns the prompt for `tag` if at most `limit_words` of ordinary frames and plain thaw frames
// lie above it, as they do after a deep continuation is resumed. Otherwise returns NULL. Sets
// `*metadata` to describe the thaw frames.
RP_INLINE RpControlFrame *rp_find_inline_prompt(const RpCap *cap, const RpWord *sp, RpWord tag,
                                                bool is_reset, RpInt limit_words,
                                                RpWord *metadata) {
  // A nonzero update count makes a link exceed `limit`.
  RpLink limit = (RpLink)(sp + limit_words);
  RpLink link = cap->control;
  *metadata = 0;
  while (RP_UNLIKELY(link > limit || !rp_is_prompt((RpControlFrame *)link, tag))) {
    const RpThawFrame *thaw = (RpThawFrame *)link;
    if (link > limit || !rp_is_plain_thaw(thaw, tag, is_reset))
      return nullptr;
    size_t offset = (size_t)((const RpWord *)thaw - sp);
    *metadata = (*metadata ? *metadata & rp_pack_metadata(0, UINT8_MAX, UINT16_MAX, 0)
                           : rp_pack_metadata(0, 0, offset, 0)) |
                rp_pack_metadata(0, RP_HAS_CONTROL_FRAMES | rp_is_exclusive(thaw) * RP_OWNS_CHUNKS,
                                 0, offset);
    link += thaw->control.link;
  }
  return (RpControlFrame *)link;
}

RP_INLINE bool rp_capture_out_of_line(RpCap *cap, RpWord **sp, RpWord **hp, RpWord tag,
                                      bool keep_prompt, RpWord *continuation) {
  rp_save_sp_hp(cap, sp, hp);
  rp_capture_slow_path(cap, tag, keep_prompt);
  rp_load_sp_hp(cap, sp, hp);
  *continuation = cap->continuation;
  return rp_has_no_pending_exception(cap);
}

RP_INLINE bool rp_capture(RpCap *cap, RpWord **sp, RpWord **hp, RpWord tag, bool keep_prompt,
                          RpWord *continuation) {
  RpWord metadata;
  RpControlFrame *prompt =
      rp_find_inline_prompt(cap, *sp, tag, keep_prompt, cap->inline_limit_words[false], &metadata);
  if (!prompt)
    return rp_capture_out_of_line(cap, sp, hp, tag, keep_prompt, continuation);
  *continuation = rp_capture_shallow(cap, sp, hp, prompt, keep_prompt, metadata);
  return true;
}

RP_INLINE bool rp_abort(RpCap *cap, RpWord **sp, RpWord **hp, RpWord tag, bool keep_prompt) {
  RpControlFrame *prompt = rp_get_reachable_control_frame(cap);
  if (RP_LIKELY(prompt && rp_is_prompt(prompt, tag))) {
    *sp = rp_pop_frames_to_prompt(cap, prompt, keep_prompt);
    return true;
  }
  rp_save_sp_hp(cap, sp, hp);
  rp_abort_slow_path(cap, tag, keep_prompt);
  rp_load_sp_hp(cap, sp, hp);
  return rp_has_no_pending_exception(cap);
}

// Copies the frames of `continuation` onto the stack. The caller has claimed it, and `flags` are
// its flags before the claim.
RP_INLINE void rp_reinstate_frames(RpCap *cap, RpWord **sp, RpWord **hp,
                                   const RpContinuation *continuation, unsigned flags) {
  RP_ASSERT(!(flags & RP_CONSUMED), "a consumed continuation is not resumed");
  size_t size_words = continuation->size_words;
  if (flags & RP_REINSTATES_RESET)
    rp_push_reset(cap, sp, hp, continuation->frames[size_words]);
  rp_reserve_stack(cap, sp, hp, size_words);
  rp_copy_onto_stack(sp, continuation->frames, size_words);
  if (flags & RP_HAS_CONTROL_FRAMES) {
    RpControlFrame *last = (RpControlFrame *)(*sp + continuation->last_control);
    last->link = rp_make_link_to_newest(cap, last);
    cap->control = (RpLink)(*sp + continuation->first_control);
  }
  cap->statistics.resumes++;
  cap->statistics.words_resumed += size_words;
}

RP_INLINE bool rp_can_resume_inline(const RpCap *cap, unsigned flags, bool consume) {
  return flags < (consume ? cap->one_shot_flag_limit : RP_OWNS_CHUNKS);
}

// A complete resume, if rp_can_resume_inline accepts `flags`.
RP_INLINE void rp_resume_inline(RpCap *cap, RpWord **sp, RpWord **hp, RpContinuation *continuation,
                                unsigned flags, bool consume) {
  if (consume)
    continuation->flags = RP_CONSUMED;
  rp_reinstate_frames(cap, sp, hp, continuation, flags);
}

RP_INLINE bool rp_resume_out_of_line(RpCap *cap, RpWord **sp, RpWord **hp,
                                     RpContinuation *continuation, bool consume) {
  rp_save_sp_hp(cap, sp, hp);
  rp_resume_slow_path(cap, continuation, consume);
  rp_load_sp_hp(cap, sp, hp);
  return rp_has_no_pending_exception(cap);
}

// Copies the frames of the continuation `pointer` onto the stack. The caller then returns to them.
RP_INLINE bool rp_resume(RpCap *cap, RpWord **sp, RpWord **hp, RpWord pointer, bool consume) {
  RpContinuation *continuation = (RpContinuation *)(pointer - RP_CONTINUATION_TAG);
  unsigned flags = RP_LOAD_ACQUIRE(continuation->flags);
  if (RP_UNLIKELY(!rp_can_resume_inline(cap, flags, consume)))
    return rp_resume_out_of_line(cap, sp, hp, continuation, consume);
  rp_resume_inline(cap, sp, hp, continuation, flags, consume);
  return true;
}
