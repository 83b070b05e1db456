#include "rts/observe/profile/stack_summary.h"

#include <string.h>

#include "rts/base/sizes.h"
#include "rts/observe/profile/state.h"

enum { MAX_CYCLE_LENGTH = 8 };

// The longer a growing stack goes unsampled, the more new frames it has. If their cost counted in
// full, each sample would delay the next one further.
enum { NEW_FRAME_COST_DIVISOR = 8 };

static bool ends_in_repeat(const RpStackSummary *summary, size_t period) {
  const RpInfo *const *end = summary->path + summary->path_length;
  return *(end - 1) == *(end - 1 - period) &&
         memcmp(end - period, end - 2 * period, period * sizeof *end) == 0;
}

void rp_extend_path(RpStackSummary *summary, const RpInfo *info) {
  if (summary->path_length == RP_MAX_PATH_FRAMES) {
    const RpInfo **middle = summary->path + RP_MAX_PATH_FRAMES / 2;
    memmove(middle - 1, middle, RP_MAX_PATH_FRAMES / 2 * sizeof *middle);
    summary->path_length--;
  }
  summary->path[summary->path_length++] = info;
  for (size_t period = 1; period <= MAX_CYCLE_LENGTH && 2 * period <= summary->path_length;
       period++)
    if (ends_in_repeat(summary, period)) {
      summary->path_length -= period;
      return;
    }
}

// add_summary and add_identical_frames return their cost.
static RpWord add_summary(RpStackSummary *summary, const RpStackSummary *older) {
  summary->frames += older->frames;
  summary->words += older->words;
  for (size_t i = 0; i < older->path_length; i++)
    rp_extend_path(summary, older->path[i]);
  return (older->path_length + 1) * RP_DISTINCT_FRAME_COST;
}

static RpWord add_identical_frames(RpStackSummary *summary, const RpWord **frame,
                                   const RpWord *end) {
  const RpWord *first = *frame;
  size_t count = 0;
  *frame = rp_skip_identical_frames(first, end, &count);
  summary->frames += count;
  summary->words += (size_t)(*frame - first);
  if (rp_get_return_target(first)->kind <= RP_FRAME)
    rp_extend_path(summary, rp_get_return_target(first));
  return count + RP_DISTINCT_FRAME_COST;
}

static RpCachedSummary *get_cache_entry(RpStackSummariser *summariser, const RpThawFrame *thaw) {
  return &summariser->cache[thaw->chunk->frozen_state / 2 % RP_SUMMARY_CACHE_SIZE];
}

static const RpStackSummary *find_cached_summary(RpStackSummariser *summariser,
                                                 const RpThawFrame *thaw) {
  const RpCachedSummary *cached = get_cache_entry(summariser, thaw);
  bool matches = cached->id == thaw->chunk->frozen_state / 2 && cached->from == thaw->from &&
                 cached->to == thaw->to;
  return matches ? &cached->summary : nullptr;
}

static RpWord compute_summary(RpCap *cap, const RpThawFrame *outermost) {
  RpStackSummariser *summariser = &cap->profile->summariser;
  RpVector *pending_ranges = &summariser->pending_ranges;
  RpCachedSummary computed = {
      outermost->chunk->frozen_state / 2, outermost->from, outermost->to, {0}};
  RpWord cost = 0;
  const RpWord *frame = (const RpWord *)outermost;
  const RpWord *end = (const RpWord *)(outermost + 1);
  while (frame < end || pending_ranges->count) {
    const RpThawFrame *thaw = (const RpThawFrame *)frame;
    if (frame == end) {
      end = (const RpWord *)rp_vector_pop(pending_ranges);
      frame = (const RpWord *)rp_vector_pop(pending_ranges);
    } else if (rp_get_frame_info(frame) != &rp_thaw_frame_info) {
      cost += add_identical_frames(&computed.summary, &frame, end);
    } else if (find_cached_summary(summariser, thaw)) {
      cost += add_summary(&computed.summary, find_cached_summary(summariser, thaw));
      frame = (const RpWord *)(thaw + 1);
    } else {
      if ((const RpWord *)(thaw + 1) < end) {
        rp_vector_push(cap, pending_ranges, (RpWord)(thaw + 1));
        rp_vector_push(cap, pending_ranges, (RpWord)end);
      }
      frame = thaw->chunk->words + thaw->from;
      end = thaw->chunk->words + thaw->to;
      cost += RP_DISTINCT_FRAME_COST;
    }
  }
  *get_cache_entry(summariser, outermost) = computed;
  bool is_new = computed.id > summariser->max_summarised_id;
  summariser->max_summarised_id = rp_max(summariser->max_summarised_id, computed.id);
  return is_new ? cost / NEW_FRAME_COST_DIVISOR : cost;
}

RpWord rp_summarise_frames(RpCap *cap, RpStackSummary *summary, const RpWord *frame,
                           const RpWord *end) {
  RpStackSummariser *summariser = &cap->profile->summariser;
  RpWord cost = 0;
  while (frame < end) {
    const RpThawFrame *thaw = (const RpThawFrame *)frame;
    if (rp_get_frame_info(frame) != &rp_thaw_frame_info) {
      cost += add_identical_frames(summary, &frame, end);
      continue;
    }
    if (!find_cached_summary(summariser, thaw))
      cost += compute_summary(cap, thaw);
    cost += add_summary(summary, find_cached_summary(summariser, thaw));
    frame = (const RpWord *)(thaw + 1);
  }
  return cost;
}
