// The values of the +RTS options: docs/runtime-options.md.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum RpEventClass {
  RP_LOG_THREADS = 1 << 0,
  RP_LOG_COLLECTIONS = 1 << 1,
  RP_LOG_CAPTURES = 1 << 2,
  RP_LOG_ALL = (1 << 3) - 1,
} RpEventClass;

typedef enum RpStatisticsLevel {
  RP_STATISTICS_OFF,
  RP_STATISTICS_COLLECTED, // -T
  RP_STATISTICS_ONE_LINE,  // -t
  RP_STATISTICS_SUMMARY,   // -s
  RP_STATISTICS_VERBOSE,   // -S
} RpStatisticsLevel;

// How a heap profile divides the live heap.
typedef enum RpBreakdown { RP_BY_TYPE, RP_BY_FUNCTION, RP_BREAKDOWNS } RpBreakdown;

typedef struct RpTraceClasses {
  bool scheduler; // -Ds
  bool gc;        // -Dg
  bool control;   // -Dc
} RpTraceClasses;

enum { RP_MAX_CAPABILITIES = 128 };

typedef struct RpOptions {
  unsigned capability_count; // at the start; 0 means 1
  size_t nursery_bytes;
  size_t max_nursery_bytes;
  size_t min_old_growth_bytes; // of the old generation between major collections
  double growth_factor;
  size_t suggested_heap_bytes; // SIZE_MAX for the peak size so far
  size_t max_heap_bytes;       // 0 for the default
  size_t max_stack_words;      // 0 for the default, which rp_runtime_new fills in
  size_t first_chunk_words;    // both capacities exclude the chunk's header
  size_t chunk_words;
  size_t copy_limit_words;
  uint64_t backtrace_frames;
  uint64_t slice_ns;
  uint64_t idle_period_ns; // 0 for no idle collections
  uint64_t schedule_seed;
  bool has_schedule_seed;
  RpStatisticsLevel statistics;
  bool machine_readable;
  const char *statistics_path; // NULL for standard error
  unsigned event_classes;      // RpEventClass bits; 0 without an eventlog
  const char *eventlog_path;   // NULL for the default
  const char *profile_path;    // NULL without a profile
  bool records_heap;           // whether the profile has censuses of the heap
  bool writes_heap_profile;
  RpBreakdown heap_breakdown;
  const char *heap_profile_stem; // NULL for the program's name
  uint64_t census_period_ns;
  bool has_census_period; // whether -i set it
  bool verify_heap;
  RpTraceClasses traces;
  bool collect_always;
  bool installs_signal_handlers;
  bool help;
  bool info;
  bool embedded; // whether the process belongs to a host; no option sets it
} RpOptions;

enum { RP_DEFAULT_IDLE_PERIOD_NS = 300 * 1000 * 1000 };

// Whether the CPU time of collections is measured.
static inline bool rp_is_gc_timing_enabled(const RpOptions *options) {
  return options->statistics || options->profile_path || options->writes_heap_profile;
}
