// The inputs of a microbenchmark: a new runtime, its arguments and a stopwatch.
#pragma once

#include "testsuite/bench/micro/stopwatch.h"
#include "testsuite/unit/fixture.h"

typedef struct RpTrial {
  RpCap *cap;
  RpStopwatch *stopwatch;
  size_t count;      // of frames or objects
  size_t size_words; // of each frame or object
  RpStatistics before;
} RpTrial;

enum { RP_MAX_AXIS_VALUES = 5 };

// A 0 after the first element terminates `values`. An axis whose `name` is NULL is unused.
typedef struct RpAxis {
  const char *name;
  size_t values[RP_MAX_AXIS_VALUES + 1];
} RpAxis;

// `run` is called with every pair of a count and a size.
typedef struct RpBenchmark {
  const char *name;
  void (*run)(RpTrial *trial);
  RpAxis counts;
  RpAxis sizes;
} RpBenchmark;

// Each table ends with an entry whose `name` is NULL.
extern const RpBenchmark rp_control_benchmarks[], rp_heap_benchmarks[];

// These surround the timed loop, and read cap->hp. rp_trial_begin returns the iteration count.
size_t rp_trial_begin(RpTrial *trial);
void rp_trial_end(RpTrial *trial);

// The heap check of generated code. Returns the new address of `live`.
RP_INLINE RpWord rp_check_heap(RpCap *cap, RpWord **sp, RpWord **hp, RpWord live) {
  if (RP_LIKELY((RpWord)*hp <= RP_READ_SHARED(cap->hp_limit)))
    return live;
  rp_save_sp_hp(cap, sp, hp);
  live = fixture_collect_with_root(cap, false, live);
  rp_load_sp_hp(cap, sp, hp);
  return live;
}
