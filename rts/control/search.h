// Finding a prompt, a catch frame or a mark, without changing the stack.
#pragma once

#include "reprise/base/program.h"
#include "rts/control/frames.h"

typedef struct RpFrameQuery {
  RpKind kind;
  RpWord tag; // 0 for a catch frame; an immediate matches every reset: Note [Resets]
  RpWord id;
} RpFrameQuery;

RP_INLINE RpFrameQuery rp_make_frame_query(RpKind kind, RpWord tag) {
  return (RpFrameQuery){kind, tag, tag ? rp_get_prompt_id(tag, rp_is_immediate(tag)) : 0};
}

// Returns the bit that a control frame matching `query` sets in a thaw frame's `summary`. Catch
// frames have one bit; prompts have 16 and marks 15, selected by the tag's id.
RP_INLINE uint32_t rp_get_summary_bit(RpFrameQuery query) {
  enum { PROMPT_BITS = 16, MARK_BITS = 15 };
  if (query.kind == RP_PROMPT_FRAME)
    return 1U << query.id % PROMPT_BITS;
  return 1U << (PROMPT_BITS + (query.kind == RP_MARK_FRAME ? query.id % MARK_BITS : MARK_BITS));
}

RP_INLINE bool rp_matches_query(const RpControlFrame *frame, RpFrameQuery query) {
  if (frame->info->kind != query.kind)
    return false;
  RpWord operand = ((const RpHandlerFrame *)frame)->operand;
  return !query.tag || operand == query.tag || rp_is_immediate(operand & query.tag);
}

// `prompt` must match `tag`. Only a reset can have the wrong answer type.
RP_INLINE bool rp_accepts_answer_type(const RpControlFrame *prompt, RpWord tag) {
  RpWord operand = ((const RpHandlerFrame *)prompt)->operand;
  return operand == tag || operand == RP_UNTYPED_RESET || tag == RP_UNTYPED_RESET;
}

// Whether `frame` is a thaw frame whose frozen frames have to be searched for `query`.
RP_INLINE bool rp_may_contain_match(const RpControlFrame *frame, RpFrameQuery query) {
  const RpThawFrame *thaw = (const RpThawFrame *)frame;
  return frame->info == &rp_thaw_frame_info && thaw->summary & rp_get_summary_bit(query) &&
         (thaw->failed_search_kind != query.kind || thaw->failed_search_id != query.id);
}

// Records that no frame of `thaw` matches `query`, which `summary` cannot show when there are many
// tags. `thaw` must not be frozen itself: Note [Failed searches].
RP_INLINE void rp_cache_failed_search(RpThawFrame *thaw, RpFrameQuery query) {
  thaw->failed_search_kind = query.kind;
  thaw->failed_search_id = query.id;
}

// Whether `prompt` is on the stack, has no barrier above it and has the right answer type. If not,
// sets `*error` to the reason.
bool rp_can_reach_prompt(RpCap *cap, RpFrameQuery prompt, RpError *error);

// Returns the info table of the frame that would catch an exception, skipping clean-up frames:
// Note [Backtraces].
const RpInfo *rp_find_catching_frame_info(RpCap *cap);

// Returns the newest mark with `key`, or NULL.
const RpMarkFrame *rp_find_mark(RpCap *cap, RpWord key);
// Like rp_find_mark, but returns NULL if a prompt with `tag` is newer than the mark.
const RpMarkFrame *rp_find_mark_above(RpCap *cap, RpWord key, RpWord tag);
