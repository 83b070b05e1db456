// The observation layer: statistics, the eventlog, the profilers, backtraces and the inspector.
//
// Invariants
// - Lower layers reach this one only through RpEventListener.
// - An observer never evaluates or allocates in the heap, and preserves errno.
// - A callback is NULL unless an option enables its observer, so an unobserved event costs one
//   test.
// - Only its owner writes a capability's eventlog buffer and RpLocalObservers, unless the world is
//   stopped or paused. The profile is shared: Note [Profiling in parallel].
// - A child of fork(2) writes to none of its parent's files.
#pragma once

#include "rts/base/base.h"
#include "rts/observe/allocation_sampler.h"
#include "rts/observe/inspect/backtrace.h"
#include "rts/observe/profile/local.h"
#include "rts/observe/report.h"
#include "rts/observe/statistics.h"

// A value of cap->inline_limit_words that sends every capture, even an empty one, to the slow path.
enum { RP_INLINE_CAPTURE_DISABLED = -1 };

typedef struct RpObservers {
  bool has_open_files; // of the profile, the heap profile or the eventlog
  RpCollectionHistory history;
  RpReportFile report;
  RpBacktraces backtraces;
  struct RpHeapProfile *heap_profile; // NULL without -h or a profile
} RpObservers;

// The state of one capability, other than the fields in RpCap that fast paths use.
typedef struct RpLocalObservers {
  RpAllocationSampler allocation_sampler;
  RpLocalProfile profile;
  RpBacktraceOrigin backtrace_origin;
} RpLocalObservers;

// Installs the callbacks for backtraces and timing, which embedded runtimes also use.
void rp_init_observers(RpCap *cap);
// Connects a new capability to the running observers. The world must be stopped.
void rp_attach_observers(RpCap *cap);
void rp_destroy_observers(RpCap *cap);

// Starts the profilers and the eventlog if the options enable them. Stops the runtime on failure.
void rp_start_observers(RpCap *cap);

// Completes the profiles and the eventlog; later calls do nothing. On failure, prints an error and
// returns false. Code that ends the process without returning to rp_main or calling exit must call
// this function. No other capability may be running.
bool rp_finish_observers(RpCap *cap);
