// The counters that `+RTS -s` and `statistic#` report.
#pragma once

#include "reprise/base/word.h"

// each(name, description)
// clang-format off
#define RP_STATISTICS(each) \
  each(captures, "captures") \
  each(words_captured, "words copied at capture") \
  each(resumes, "resumes") \
  each(words_resumed, "words copied at resume") \
  each(words_thawed, "words copied by later thaws") \
  each(words_copied, "words copied in all") \
  each(chunks_relinked, "chunks relinked") \
  each(chunks_allocated, "chunks allocated") \
  each(stack_overflows, "stack overflows") \
  each(stack_underflows, "stack underflows") \
  each(allocated_bytes, "bytes allocated in the heap") \
  each(copied_bytes, "bytes copied during collection") \
  each(live_bytes, "bytes live after the last major collection") \
  each(max_live_bytes, "bytes live at most") \
  each(peak_heap_bytes, "bytes of heap in use at most") \
  each(minor_collections, "minor collections") \
  each(major_collections, "major collections")
// clang-format on

typedef struct RpStatistics {
#define RP_DECLARE_STATISTIC(name, description) RpWord name;
  RP_STATISTICS(RP_DECLARE_STATISTIC)
#undef RP_DECLARE_STATISTIC
} RpStatistics;
