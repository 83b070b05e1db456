// Growing the stack.
//
// Note [Hysteresis]
// ~~~~~~~~~~~~~~~~~
// A loop whose calls cross the end of a chunk would overflow and underflow on every iteration: the
// hot-split problem of segmented stacks. An overflow therefore moves some frames to the new chunk
// (as in Bruggeman, Waddell and Dybvig 1996). The amount doubles each time that the same chunk
// overflows, until the loop's own frame has moved. Moving cannot help a loop that is deeper than
// half a chunk, but such a loop crosses the boundary rarely relative to its work. So after
// MAX_DOUBLINGS overflows the amount returns to INITIAL_MOVE_WORDS until `overflow_count` wraps
// around. A small chunk is moved whole.
#include <string.h>

#include "rts/base/sizes.h"
#include "rts/base/trace.h"
#include "rts/stack/chunk.h"
#include "rts/stack/squeeze.h"

enum {
  INITIAL_MOVE_WORDS = 32,
  MAX_DOUBLINGS = 7,
  OVERFLOW_COUNT_PERIOD = 64,
  MAX_MOVED_DIVISOR = 2,
  // A chunk stays current only if squeezing frees this fraction of it, which amortises the walk.
  MIN_FREED_DIVISOR = 4,
  SMALL_CHUNK_WORDS = 256,
  SMALL_CHUNK_GROWTH = 4,
};

static size_t choose_move_words(RpChunk *chunk, size_t standard_words) {
  size_t words = (size_t)INITIAL_MOVE_WORDS
                 << (chunk->overflow_count < MAX_DOUBLINGS ? chunk->overflow_count : 0);
  chunk->overflow_count = (chunk->overflow_count + 1) % OVERFLOW_COUNT_PERIOD;
  if (chunk->capacity_words <= SMALL_CHUNK_WORDS)
    words = chunk->capacity_words;
  return rp_min(words, standard_words / MAX_MOVED_DIVISOR);
}

// Pops the top frame, and further frames up to a total of `max_words`. Returns the last control
// frame popped, or NULL.
static RpControlFrame *pop_frames(RpCap *cap, size_t max_words) {
  const RpWord *top = cap->sp;
  const RpWord *end = (RpWord *)rp_get_underflow_frame(cap->chunk);
  RpControlFrame *last_control = nullptr;
  while (cap->sp < end) {
    RpWord *frame = cap->sp;
    size_t size_words = rp_get_frame_words(frame);
    if (frame != top && frame + size_words > top + max_words)
      break;
    cap->sp += size_words;
    if (frame == (RpWord *)rp_get_newest_control_frame(cap)) {
      last_control = rp_get_newest_control_frame(cap);
      rp_pop_control_frame(cap, frame, size_words);
    } else if (rp_get_frame_info(frame)->kind == RP_UPDATE_FRAME) {
      cap->control -= RP_ONE_UPDATE;
    }
  }
  return last_control;
}

static size_t choose_capacity(const RpChunk *full_chunk, size_t standard_words,
                              size_t needed_words) {
  size_t words = standard_words;
  if (full_chunk->capacity_words <= SMALL_CHUNK_WORDS)
    words = rp_min(words, (size_t)full_chunk->capacity_words * SMALL_CHUNK_GROWTH);
  return rp_max(words, needed_words);
}

RP_SLOW_PATH void rp_grow_stack(RpCap *cap, size_t words) {
  RpChunk *full_chunk = cap->chunk;
  if (rp_get_word_offset(full_chunk->words, cap->sp) >= words)
    return;
  rp_squeeze_stack(cap);
  if (rp_get_word_offset(full_chunk->words, cap->sp) >=
      words + full_chunk->capacity_words / MIN_FREED_DIVISOR)
    return;
  RP_NOTIFY(cap, before_stack_overflow, full_chunk->overflow_count);
  const RpOptions *options = &cap->runtime->options;
  RpWord *top = cap->sp;
  RpLink top_link = rp_make_link_to_newest(cap, top);
  RpControlFrame *last_control =
      pop_frames(cap, choose_move_words(full_chunk, options->chunk_words));
  size_t moved_words = rp_get_word_offset(top, cap->sp);

  // The last link of the moved frames now ends at the underflow frame.
  RpLink *last_link = last_control ? &last_control->link : &top_link;
  *last_link -= rp_make_link_to_newest(cap, cap->sp);

  RpChunk *chunk = rp_chunk_new(cap, choose_capacity(full_chunk, options->chunk_words,
                                                     words + moved_words + RP_UNDERFLOW_WORDS));
  size_t end = chunk->capacity_words - RP_UNDERFLOW_WORDS;
  chunk->top = end - moved_words;
  chunk->link = top_link;
  memcpy(rp_get_chunk_top(chunk), top, moved_words * sizeof(RpWord));
  if (cap->sp == (RpWord *)rp_get_underflow_frame(full_chunk)) {
    *rp_get_underflow_frame(chunk) = *rp_get_underflow_frame(full_chunk);
    rp_release_chunk(cap, full_chunk);
  } else {
    rp_link_chunk(chunk, end, rp_leave_chunk(cap));
  }
  rp_enter_chunk(cap, chunk);

  cap->statistics.stack_overflows++;
  RP_ASSERT(rp_get_word_offset(chunk->words, cap->sp) >= words,
            "the new chunk has the requested free space");
  RP_TRACE(cap, control, "stack overflow moved %zu words to a chunk of %u", moved_words,
           chunk->capacity_words);
  RP_NOTIFY(cap, on_frames_moved, top, cap->sp + moved_words);
  if (rp_get_underflow_frame(chunk)->depth_words > options->max_stack_words)
    rp_request_safepoint(cap, RP_REQUEST_STACK_OVERFLOW);
}
