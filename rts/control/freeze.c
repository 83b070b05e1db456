#include "rts/control/freeze.h"

#include <string.h>

#include "rts/base/trace.h"
#include "rts/control/state.h"
#include "rts/control/thaw.h"

// Frames that fill less than 1 / MIN_FILL_DIVISOR of their chunk are copied, not frozen in place.
enum { MIN_FILL_DIVISOR = 4 };

static RpCapture make_capture(RpVector *words, RpFrameQuery query, uint8_t mask) {
  words->count = 0;
  return (RpCapture){.words = words, .query = query, .mask = mask};
}

RpCapture rp_begin_capture(RpCap *cap, RpFrameQuery query) {
  return make_capture(&cap->control_state->capture_words[0], query, cap->mask);
}

static RpFrames get_captured_frames(const RpCapture *capture) {
  RpWord *start = capture->words->items;
  return (RpFrames){start, start + capture->words->count,
                    rp_get_link_target(start, capture->first)};
}

// Makes the last link point exactly at frames.end. Returns the last control frame, or NULL.
static RpControlFrame *close_links(RpFrames frames) {
  RpControlFrame *last = rp_find_last_control_frame(frames);
  if (last)
    last->link = rp_make_link(last, frames.end);
  return last;
}

static void append_frames(RpCap *cap, RpCapture *capture, RpFrames frames) {
  RpVector *words = capture->words;
  bool has_control = capture->first < words->count * sizeof(RpWord);
  // rp_make_continuation reads up to RP_COPY_BLOCK_WORDS past the end.
  RpWord *start = rp_vector_extend(cap, words, rp_count_frames_words(frames) + RP_COPY_BLOCK_WORDS);
  words->count -= RP_COPY_BLOCK_WORDS;
  RpFrames copies = rp_relocate_frames(frames, start);
  rp_copy_words(copies.start, frames.start, rp_count_frames_words(frames));
  RpLink *last_link = has_control
                          ? &((RpControlFrame *)(words->items + capture->last_control))->link
                          : &capture->first;
  *last_link += rp_get_first_control_offset(frames) * sizeof(RpWord);
  const RpControlFrame *last = close_links(copies);
  if (last)
    capture->last_control = rp_get_word_offset(words->items, last);
}

// The copy has headroom and space for an underflow frame, so that its chunk can be relinked.
static RpChunk *copy_to_chunk(RpCap *cap, RpFrames *frames) {
  size_t size_words = rp_count_frames_words(*frames);
  RpChunk *chunk = rp_chunk_new(cap, RP_HEADROOM_WORDS + size_words + RP_UNDERFLOW_WORDS);
  memcpy(chunk->words + RP_HEADROOM_WORDS, frames->start, size_words * sizeof(RpWord));
  *frames = rp_relocate_frames(*frames, chunk->words + RP_HEADROOM_WORDS);
  cap->statistics.words_captured += size_words;
  return chunk;
}

static uint32_t get_frame_summary(const RpControlFrame *frame) {
  RpKind kind = frame->info->kind;
  if (kind == RP_THAW_FRAME)
    return ((const RpThawFrame *)frame)->summary;
  if (kind == RP_MASK_FRAME)
    return 0;
  RpWord tag = kind == RP_CATCH_FRAME ? 0 : ((const RpHandlerFrame *)frame)->operand;
  return rp_get_summary_bit(rp_make_frame_query(kind, tag));
}

static RpThawFrame freeze_chunk(RpCap *cap, RpChunk *chunk, RpFrames frames) {
  chunk->frozen_state =
      2 * rp_allocate_id(&cap->control_state->chunk_ids, &cap->runtime->last_chunk_id);
  chunk->top = rp_get_word_offset(chunk->words, frames.start);
  chunk->bottom = rp_get_word_offset(chunk->words, frames.end);
  RpThawFrame thaw = {.control = {&rp_thaw_frame_info, sizeof(RpThawFrame)},
                      .chunk = chunk,
                      .from = chunk->top,
                      .to = chunk->bottom,
                      .first_control = chunk->top + rp_get_first_control_offset(frames)};
  close_links(frames);
  RP_FOR_EACH_CONTROL(frame, frames) {
    RP_ASSERT(frame->info->kind <= RP_THAW_FRAME && !rp_get_link_update_count(frame->link),
              "no barrier or update frame is frozen");
    thaw.summary |= get_frame_summary(frame);
  }
  rp_record_last_mask(&thaw, frames);
  return thaw;
}

// The newest frames stay unfrozen, because a resume always needs them. Every capture and resume
// copies them, so they are limited to the first frame or UNFROZEN_WORDS.
static RpWord *find_unfrozen_end(const RpCap *cap, RpFrames frames) {
  enum { UNFROZEN_WORDS = 5 };
  size_t first_words = rp_get_frame_words(frames.start);
  if (first_words + RP_WORDS_OF(RpThawFrame) > cap->copy_limit_words)
    return frames.start;
  return rp_find_frame_boundary(frames, frames.start + first_words, frames.start + UNFROZEN_WORDS);
}

static bool append_frozen(RpCap *cap, RpCapture *capture, RpFrames frames, RpChunk *chunk) {
  RpWord *boundary = capture->words->count ? frames.start : find_unfrozen_end(cap, frames);
  if (boundary > frames.start)
    append_frames(cap, capture, rp_split_frames(&frames, boundary));

  bool is_in_place =
      chunk && rp_count_frames_words(frames) >= chunk->capacity_words / MIN_FILL_DIVISOR;
  if (!is_in_place)
    chunk = copy_to_chunk(cap, &frames);
  RpThawFrame thaw = freeze_chunk(cap, chunk, frames);
  RP_TRACE(cap, control, "freeze %zu words %s", rp_count_frames_words(frames),
           is_in_place ? "in place" : "in a copy");
  RP_NOTIFY(cap, on_chunk_frozen, chunk, !is_in_place);
  rp_cache_failed_search(&thaw, capture->query);
  append_frames(cap, capture, (RpFrames){(RpWord *)&thaw, (RpWord *)(&thaw + 1), &thaw.control});
  return is_in_place;
}

bool rp_capture_frames(RpCap *cap, RpCapture *capture, RpFrames frames, RpChunk *chunk) {
  if (rp_count_frames_words(frames) > cap->copy_limit_words)
    return append_frozen(cap, capture, frames, chunk);
  if (frames.start < frames.end)
    append_frames(cap, capture, frames);
  return false;
}

static size_t count_thaw_frames(RpFrames frames) {
  size_t count = 0;
  RP_FOR_EACH_CONTROL(frame, frames) {
    count += frame->info == &rp_thaw_frame_info;
  }
  return count;
}

static RpWord compute_metadata(RpFrames frames, unsigned flags, RpMask mask) {
  size_t last_control = 0;
  RP_FOR_EACH_CONTROL(frame, frames) {
    last_control = rp_get_word_offset(frames.start, frame);
    flags |= RP_HAS_CONTROL_FRAMES | (rp_owns_chunk(frame) ? RP_OWNS_CHUNKS : 0);
    if (rp_get_outer_mask_slot(frame))
      flags |= RP_HAS_MASK_FRAMES | mask * RP_CAPTURED_MASK;
  }
  return rp_pack_metadata(rp_count_frames_words(frames), flags, rp_get_first_control_offset(frames),
                          last_control);
}

RpWord rp_end_capture(RpCap *cap, RpCapture *capture, RpWord reset_operand) {
  if (!capture->words->items)
    rp_vector_grow(cap, capture->words, 0);
  RpFrames frames = get_captured_frames(capture);
  // Each chunk contributes a thaw frame. Freezing those thaw frames too avoids copying them at each
  // resume.
  if (rp_count_frames_words(frames) > cap->copy_limit_words || count_thaw_frames(frames) > 1) {
    RpCapture outer_capture =
        make_capture(&cap->control_state->capture_words[1], capture->query, capture->mask);
    append_frozen(cap, &outer_capture, frames, nullptr);
    frames = get_captured_frames(&outer_capture);
  }
  size_t size_words = rp_count_frames_words(frames);
  RP_ASSERT(size_words <= cap->copy_limit_words, "a continuation is within the copy limit");
  unsigned flags = reset_operand ? RP_REINSTATES_RESET : 0;
  RpContinuation *memory = rp_allocate(cap, rp_count_continuation_words(size_words, flags));
  RpWord continuation = rp_make_continuation(cap, memory, frames.start, size_words,
                                             compute_metadata(frames, flags, capture->mask));
  if (reset_operand)
    memory->frames[size_words] = reset_operand;
  return continuation;
}
