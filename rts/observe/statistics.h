// Reading and printing the counters.
#pragma once

#include <stdio.h>

#include "reprise/base/capability.h"

// A point in a run, or an interval.
typedef struct RpTimes {
  double cpu_seconds;
  double wall_seconds;
} RpTimes;

typedef struct RpCollectionRecord {
  bool major;
  RpWord allocated_bytes; // since the previous collection
  RpWord copied_bytes;
  RpWord live_bytes; // after a minor collection, this counts all of the old generation
  RpWord large_bytes;
  RpTimes duration;
} RpCollectionRecord;

// Maintained only if rp_is_gc_timing_enabled(options).
typedef struct RpCollectionHistory {
  RpTimes run_start;            // from rp_read_clocks
  RpTimes collection_start;     // from rp_get_run_times
  double cpu_seconds[2];        // in minor and in major collections
  double wall_seconds;          // in collections
  RpWord allocated_bytes;       // up to the last collection
  RpWord cumulative_live_bytes; // the sum over major collections
  RpWord max_large_bytes;
  RpCollectionRecord last;
} RpCollectionHistory;

// Returns the counters of the whole runtime, including the changes since the last collection.
// cap->hp must be up to date.
RpStatistics rp_read_statistics(const RpCap *cap);

// Returns the number of bytes that `cap` alone has allocated. cap->hp must be up to date.
RpWord rp_get_allocated_bytes(const RpCap *cap);

typedef struct RpSparkCounts {
  RpWord created;
  RpWord converted;
} RpSparkCounts;

// No other capability may be running.
RpSparkCounts rp_count_sparks(const RpRuntime *runtime);

// Returns NULL if no counter is called `name`.
const RpWord *rp_find_statistic(const RpStatistics *statistics, const char *name);

void rp_print_statistics(const RpCap *cap, FILE *file);

// The CPU time of the process, and the monotonic clock.
RpTimes rp_read_clocks(void);
// The CPU time since the runtime started. Valid only if rp_is_gc_timing_enabled(options).
double rp_get_run_seconds(const RpCap *cap);
// The CPU and wall times since the runtime started.
RpTimes rp_get_run_times(const RpCap *cap);
// The CPU and wall times spent in collections.
RpTimes rp_get_collection_times(const RpCap *cap);

// Adds the collection that has just ended to the history.
void rp_record_collection(RpCap *cap, bool major);
