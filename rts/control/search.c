// Note [Failed searches]
// ~~~~~~~~~~~~~~~~~~~~~~
// Frozen frames may hold thaw frames, to any depth, and many thaw frames may share one chunk. A
// search would therefore take exponential time unless failures were memoised. A thaw frame on a
// stack caches its last failure in its own fields. A frozen thaw frame is immutable, so the
// capability caches its failure in a table, keyed by the id of the enclosing chunk and the frame's
// offset.
#include "rts/control/search.h"

#include "rts/base/sizes.h"
#include "rts/control/barrier.h"
#include "rts/control/state.h"
#include "rts/control/thaw.h"

// The frames that remain to be searched in one frozen chunk.
typedef struct Cursor {
  const RpChunk *chunk;
  RpFrames frames;
} Cursor;

static Cursor make_cursor(const RpThawFrame *thaw) {
  return (Cursor){thaw->chunk, rp_get_frozen_frames(thaw)};
}

// Returns a key for the cursor's next control frame that stays valid when the chunk moves.
static RpWord make_frame_key(Cursor cursor) {
  return RP_LOAD_RELAXED(cursor.chunk->frozen_state) / 2 * (RP_MAX_CHUNK_BYTES / sizeof(RpWord)) +
         rp_get_word_offset(cursor.chunk->words, cursor.frames.first_control);
}

static RpWord make_query_key(RpFrameQuery query) {
  static_assert(RP_MARK_FRAME - RP_PROMPT_FRAME < 4);
  return (query.id & ~RP_OPAQUE_TAG_BIT) * 4 + (query.kind - RP_PROMPT_FRAME);
}

static bool has_failed_before(const RpControlState *state, Cursor cursor, RpFrameQuery query) {
  const RpWord *failure = rp_map_find(&state->failed_searches, make_frame_key(cursor));
  return failure && *failure == make_query_key(query);
}

static void record_failure(RpCap *cap, Cursor cursor, RpFrameQuery query) {
  RpAddressMap *failures = &cap->control_state->failed_searches;
  RpWord *failure = rp_map_find(failures, make_frame_key(cursor));
  if (failure)
    *failure = make_query_key(query);
  else
    rp_map_insert(cap, failures, make_frame_key(cursor), make_query_key(query));
}

// The entries of dead chunks are never removed individually. Clearing the table costs at most one
// more search of the largest size, which is amortised over the entries added since the last
// clearing.
static void trim_failures(RpControlState *state, size_t added_count) {
  enum { MIN_TRIMMED_COUNT = 4096 };
  state->max_failures_per_search = rp_max(state->max_failures_per_search, added_count);
  if (state->failed_searches.count <= 2 * state->max_failures_per_search + MIN_TRIMMED_COUNT)
    return;
  rp_map_free(&state->failed_searches);
  state->max_failures_per_search = 0;
}

// Frames whose info table is `ignored` never match.
RP_INLINE RpControlFrame *search_frozen_frames(RpCap *cap, const RpThawFrame *thaw,
                                               RpFrameQuery query, const RpInfo *ignored) {
  RpControlState *state = cap->control_state;
  RpVector *suspended = &state->search_stack;
  suspended->count = 0;
  for (Cursor cursor = make_cursor(thaw);;) {
    RpControlFrame *frame = cursor.frames.first_control;
    if ((RpWord *)frame >= cursor.frames.end) {
      if (!suspended->count)
        return nullptr;
      suspended->count -= RP_WORDS_OF(Cursor);
      cursor = *(Cursor *)(suspended->items + suspended->count);
      if (!ignored)
        record_failure(cap, cursor, query);
    } else if (rp_matches_query(frame, query) && (!ignored || frame->info != ignored)) {
      return frame;
    } else if (rp_may_contain_match(frame, query) && !has_failed_before(state, cursor, query)) {
      *(Cursor *)rp_vector_extend(cap, suspended, RP_WORDS_OF(Cursor)) = cursor;
      cursor = make_cursor((RpThawFrame *)frame);
      continue;
    }
    cursor.frames.first_control = rp_get_next_control_frame(cursor.frames.first_control);
  }
}

static RpControlFrame *find_in_frozen_frames(RpCap *cap, RpThawFrame *thaw, RpFrameQuery query,
                                             bool is_on_stack) {
  RpControlState *state = cap->control_state;
  size_t failure_count = state->failed_searches.count;
  RpControlFrame *found = search_frozen_frames(cap, thaw, query, nullptr);
  trim_failures(state, state->failed_searches.count - failure_count);
  if (!found && is_on_stack)
    rp_cache_failed_search(thaw, query);
  return found;
}

// Returns `frame` if it matches `query`, or a match among the frames that it represents, or NULL.
RP_INLINE RpControlFrame *find_in_frame(RpCap *cap, RpControlFrame *frame, RpFrameQuery query,
                                        bool is_on_stack) {
  if (rp_matches_query(frame, query))
    return frame;
  return rp_may_contain_match(frame, query)
             ? find_in_frozen_frames(cap, (RpThawFrame *)frame, query, is_on_stack)
             : nullptr;
}

bool rp_can_reach_prompt(RpCap *cap, RpFrameQuery prompt, RpError *error) {
  // The search continues past a barrier, because a missing prompt is the more useful error.
  *error = RP_ERROR_NO_PROMPT;
  for (RpLink link = cap->control;;) {
    RpControlFrame *frame = rp_get_link_target(nullptr, link);
    RpKind kind = frame->info->kind;
    if (*error == RP_ERROR_NO_PROMPT && rp_get_link_update_count(link))
      *error = RP_ERROR_UPDATE_BARRIER;
    if (kind == RP_STOP_FRAME || (*error == RP_ERROR_NO_PROMPT && kind == RP_TRANSACTION_FRAME))
      *error = rp_get_barrier_info(frame)->capture_error;
    if (kind == RP_STOP_FRAME)
      return false;
    const RpControlFrame *found = find_in_frame(cap, frame, prompt, true);
    if (found && *error == RP_ERROR_NO_PROMPT && !rp_accepts_answer_type(found, prompt.tag))
      *error = RP_ERROR_ANSWER_TYPE;
    if (found)
      return *error == RP_ERROR_NO_PROMPT;
    if (kind == RP_UNDERFLOW_FRAME) {
      RpChunk *older = ((RpUnderflowFrame *)frame)->older;
      link = (RpWord)rp_get_chunk_top(older) + older->link;
    } else {
      link = (RpWord)frame + frame->link;
    }
  }
}

// Returns the next older control frame, skipping chunks that have none.
RP_INLINE RpControlFrame *get_older_control_frame(RpControlFrame *frame) {
  return frame->info == &rp_underflow_frame_info
             ? rp_get_chunk_control_frame(((RpUnderflowFrame *)frame)->older_with_control)
             : rp_get_next_control_frame(frame);
}

const RpInfo *rp_find_catching_frame_info(RpCap *cap) {
  RpFrameQuery query = rp_make_frame_query(RP_CATCH_FRAME, 0);
  for (RpControlFrame *frame = rp_get_newest_control_frame(cap);;
       frame = get_older_control_frame(frame)) {
    const RpInfo *info = frame->info;
    if ((info->kind == RP_CATCH_FRAME && info != &rp_clean_up_frame_info) ||
        (rp_get_barrier_info(frame) && rp_get_barrier_info(frame)->catches))
      return info;
    const RpControlFrame *found =
        rp_may_contain_match(frame, query)
            ? search_frozen_frames(cap, (RpThawFrame *)frame, query, &rp_clean_up_frame_info)
            : nullptr;
    if (found)
      return found->info;
  }
}

const RpMarkFrame *rp_find_mark(RpCap *cap, RpWord key) {
  RpFrameQuery query = rp_make_frame_query(RP_MARK_FRAME, key);
  for (RpControlFrame *frame = rp_get_newest_control_frame(cap);
       frame->info->kind != RP_STOP_FRAME;) {
    const RpControlFrame *found = find_in_frame(cap, frame, query, true);
    if (found)
      return (const RpMarkFrame *)found;
    frame = get_older_control_frame(frame);
  }
  return nullptr;
}

const RpMarkFrame *rp_find_mark_above(RpCap *cap, RpWord key, RpWord tag) {
  RpFrameQuery query = rp_make_frame_query(RP_MARK_FRAME, key);
  RpFrameQuery prompt = rp_make_frame_query(RP_PROMPT_FRAME, tag);
  bool is_on_stack = true;
  for (RpControlFrame *frame = rp_get_newest_control_frame(cap);
       frame->info->kind != RP_STOP_FRAME;) {
    const RpControlFrame *found = find_in_frame(cap, frame, query, is_on_stack);
    if (find_in_frame(cap, frame, prompt, is_on_stack)) {
      if (!found)
        return nullptr;
      // This thaw frame represents both the mark and the prompt, so search its frames for their
      // order.
      frame = rp_get_frozen_frames((RpThawFrame *)frame).first_control;
      is_on_stack = false;
    } else if (found) {
      return (const RpMarkFrame *)found;
    } else {
      frame = get_older_control_frame(frame);
    }
  }
  return nullptr;
}
