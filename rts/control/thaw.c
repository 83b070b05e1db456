#include "rts/control/thaw.h"

#include "reprise/control/mask.h"
#include "rts/base/trace.h"

enum { THAW_FRAME_WORDS = RP_WORDS_OF(RpThawFrame) };

// Removes the frames before `boundary` from the range of `thaw`, and returns them.
RP_INLINE RpFrames advance_thaw_frame(RpThawFrame *thaw, RpWord *boundary) {
  RpFrames rest = rp_get_frozen_frames(thaw);
  RpFrames front = rp_split_frames(&rest, boundary);
  thaw->from = rp_get_word_offset(thaw->chunk->words, rest.start);
  thaw->first_control = rp_get_word_offset(thaw->chunk->words, rest.first_control);
  if (thaw->last_mask < thaw->from)
    thaw->last_mask = RP_NO_MASK_FRAME;
  // The removed frames may include stale thaw frames whose chunks will be relinked and run, so the
  // collector must not scan them.
  if (rp_is_exclusive(thaw))
    thaw->chunk->top = thaw->from;
  return front;
}

// A thaw frame must never represent only another thaw frame. Otherwise a loop that repeatedly
// freezes the same older frames would add one level of nesting per iteration.
RP_INLINE bool is_lone_thaw_frame(const RpWord *start, const RpWord *end) {
  return end - start == THAW_FRAME_WORDS && rp_get_frame_info(start) == &rp_thaw_frame_info;
}

// Thaws the next frame of the thaw frame on top of the stack, and further frames up to a total of
// `max_words`.
RP_INLINE void copy_frames(RpCap *cap, size_t max_words) {
  RpFrames frozen = rp_get_frozen_frames((RpThawFrame *)cap->sp);
  RpWord *second = frozen.start + rp_get_frame_words(frozen.start);
  RpWord *boundary = second;
  if (second < frozen.end)
    boundary = rp_find_frame_boundary(frozen, second, frozen.start + max_words);
  if (is_lone_thaw_frame(boundary, frozen.end))
    boundary = frozen.end;
  size_t size_words = (size_t)(boundary - frozen.start);
  rp_reserve_stack(cap, &cap->sp, &cap->hp, size_words);

  RpThawFrame *thaw = (RpThawFrame *)cap->sp;
  RP_TRACE(cap, control, "thaw %zu of %zu words", size_words, rp_count_frames_words(frozen));
  RP_NOTIFY(cap, on_frames_thawed, thaw, size_words);
  RpFrames frames = advance_thaw_frame(thaw, boundary);
  bool is_exclusive = rp_is_exclusive(thaw);
  bool is_last_mask_thawed = thaw->last_mask == RP_NO_MASK_FRAME;
  uint8_t outer_mask = thaw->outer_mask;
  if (boundary == frozen.end)
    cap->sp = rp_pop_control_frame(cap, thaw, THAW_FRAME_WORDS);
  rp_copy_onto_stack(&cap->sp, frames.start, size_words);
  cap->statistics.words_thawed += size_words;

  RpFrames copies = rp_relocate_frames(frames, cap->sp);
  RpControlFrame *last = rp_find_last_control_frame(copies);
  if (RP_LIKELY(!last))
    return;
  if (!is_exclusive)
    rp_share_chunks(copies);
  RpControlFrame *mask_frame = is_last_mask_thawed ? rp_find_last_mask_frame(copies) : nullptr;
  if (mask_frame)
    *rp_get_outer_mask_slot(mask_frame) = outer_mask;
  last->link = rp_make_link_to_newest(cap, last);
  cap->control = (RpLink)copies.first_control;
}

static void relink_chunk(RpCap *cap) {
  RpThawFrame thaw = *(RpThawFrame *)cap->sp;
  cap->sp = rp_pop_control_frame(cap, cap->sp, THAW_FRAME_WORDS);
  RpChunk *chunk = thaw.chunk;
  RP_ASSERT(rp_is_exclusive(&thaw) && thaw.to + RP_UNDERFLOW_WORDS <= chunk->capacity_words,
            "a relinked chunk is not shared, and has room for an underflow frame");
  if (thaw.last_mask != RP_NO_MASK_FRAME)
    *rp_get_outer_mask_slot((RpControlFrame *)(chunk->words + thaw.last_mask)) = thaw.outer_mask;
  chunk->top = thaw.from;
  chunk->link = (thaw.first_control - thaw.from) * sizeof(RpWord);
  rp_link_chunk(chunk, thaw.to, rp_leave_chunk(cap));
  rp_enter_chunk(cap, chunk);
  cap->statistics.chunks_relinked++;
  RP_TRACE(cap, control, "relink a chunk of %u words", thaw.to - thaw.from);
  RP_NOTIFY(cap, on_chunk_relinked, &thaw);
}

RP_INLINE void thaw_top_frame(RpCap *cap) {
  const RpThawFrame *thaw = (RpThawFrame *)cap->sp;
  if (rp_is_exclusive(thaw) && thaw->to - thaw->from > cap->copy_limit_words)
    relink_chunk(cap);
  else
    copy_frames(cap, RP_THAW_WORDS);
}

static __attribute__((noinline)) RP_CODE(thaw_observed) {
  RP_SAVE();
  cap->listener.before_thaw(cap);
  thaw_top_frame(cap);
  cap->listener.after_thaw(cap);
  RP_LOAD();
  RP_JUMP_SAME_REGISTERS(RP_TOP_CODE);
}

static RP_CODE(return_to_frozen_frames) {
  if (RP_UNLIKELY(cap->listener.before_thaw))
    RP_JUMP_SAME_REGISTERS(thaw_observed);
  RP_SAVE();
  thaw_top_frame(cap);
  RP_LOAD();
  RP_JUMP_SAME_REGISTERS(RP_TOP_CODE);
}

const RpInfo rp_thaw_frame_info = {.code = return_to_frozen_frames,
                                   .size_words = THAW_FRAME_WORDS,
                                   .kind = RP_THAW_FRAME,
                                   .passes_results = true,
                                   .reps = "wpwwww",
                                   .name = "thaw"};

RP_SLOW_PATH void rp_expose_top_frame_slow_path(RpCap *cap) {
  for (;;) {
    if (rp_get_frame_info(cap->sp) == &rp_thaw_frame_info)
      copy_frames(cap, 0);
    else if (rp_get_frame_info(cap->sp) == &rp_underflow_frame_info)
      rp_handle_underflow(cap);
    else
      return;
  }
}

RpControlFrame *rp_find_frozen_candidate(RpThawFrame *thaw, RpFrameQuery query) {
  RpFrames frozen = rp_get_frozen_frames(thaw);
  RP_FOR_EACH_CONTROL(frame, frozen) {
    if (rp_matches_query(frame, query) || rp_may_contain_match(frame, query))
      return frame;
  }
  rp_cache_failed_search(thaw, query);
  return nullptr;
}

void rp_expose_candidate(RpCap *cap, RpFrameQuery query) {
  RpThawFrame *back = (RpThawFrame *)cap->sp;
  RpWord *candidate = (RpWord *)rp_find_frozen_candidate(back, query);
  rp_share_chunk(back->chunk);
  RpThawFrame front = *back;
  RpFrames before = advance_thaw_frame(back, candidate);
  front.to = back->from;
  rp_cache_failed_search(&front, query);
  // If the outermost mask frame is in `back`, the last mask frame in `front` holds its own outer
  // mask.
  if (back->last_mask != RP_NO_MASK_FRAME)
    rp_record_last_mask(&front, before);
  copy_frames(cap, 0);
  if (front.from == front.to)
    return;
  RpThawFrame *pushed =
      rp_push_control_frame(cap, &cap->sp, &cap->hp, &rp_thaw_frame_info, THAW_FRAME_WORDS);
  front.control = pushed->control;
  *pushed = front;
  if (is_lone_thaw_frame(before.start, before.end))
    copy_frames(cap, 0);
}
