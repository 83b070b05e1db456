// Stack summaries: the frame count, size and call path of a range of frames, including the frozen
// frames that it refers to.
//
// A capture of a deep stack may copy almost nothing, and walking all its frames each time would
// take far longer. Frozen frames never change, so their summaries are kept in a direct-mapped
// cache. The collector moves chunks, so the cache key is the id in the chunk's `frozen_state`.
#pragma once

#include "reprise/object/frame.h"
#include "rts/base/vector.h"

enum { RP_MAX_PATH_FRAMES = 64, RP_SUMMARY_CACHE_SIZE = 256 };

// The unit of cost is one frame read. A frame that differs from its predecessor costs this much.
enum { RP_DISTINCT_FRAME_COST = 16 };

typedef struct RpStackSummary {
  size_t frames;
  size_t words;
  // Newest first, without control frames, and with cycles collapsed. If the path exceeds
  // RP_MAX_PATH_FRAMES, its middle is dropped.
  size_t path_length;
  const RpInfo *path[RP_MAX_PATH_FRAMES];
} RpStackSummary;

typedef struct RpCachedSummary {
  RpWord id;
  uint32_t from;
  uint32_t to;
  RpStackSummary summary;
} RpCachedSummary;

typedef struct RpStackSummariser {
  RpWord max_summarised_id; // the highest chunk id that has been summarised
  RpVector pending_ranges;  // a stack of ranges to continue with after frozen frames
  RpCachedSummary cache[RP_SUMMARY_CACHE_SIZE];
} RpStackSummariser;

RP_INLINE void rp_clear_summary(RpStackSummary *summary) {
  summary->frames = summary->words = summary->path_length = 0;
}

// Appends `info` to the path, as its oldest entry.
void rp_extend_path(RpStackSummary *summary, const RpInfo *info);

// Adds the frames from `frame` to `end` to `summary`, as its oldest. Returns the cost.
RpWord rp_summarise_frames(RpCap *cap, RpStackSummary *summary, const RpWord *frame,
                           const RpWord *end);

// The info table of the code that runs when `frame` is returned to.
RP_INLINE const RpInfo *rp_get_return_target(const RpWord *frame) {
  const RpInfo *info = rp_get_frame_info(frame);
  const RpInfo *target = info->kind == RP_VALUES_FRAME ? ((RpValuesFrame *)frame)->target : nullptr;
  return target ? target : info;
}

// Skips `frame` and the following frames with the same info table, and adds their number to
// `*count`.
RP_INLINE const RpWord *rp_skip_identical_frames(const RpWord *frame, const RpWord *end,
                                                 size_t *count) {
  const RpInfo *info = rp_get_frame_info(frame);
  size_t size_words = rp_get_frame_words(frame);
  bool size_is_fixed = info->kind != RP_VALUES_FRAME;
  do {
    frame += size_words;
    ++*count;
  } while (size_is_fixed && frame < end && rp_get_frame_info(frame) == info);
  return frame;
}
