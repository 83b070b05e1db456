// The counters of GHC.Stats.
// Base reads a full word from this function, although GHC's header declares a bool.
#define getRTSStatsEnabled rp_ghc_unused_declaration
#include <Rts.h>
#undef getRTSStatsEnabled

#include "rts/base/clock.h"
#include "rts/foreign/selection.h"
#include "rts/heap/heap.h"
#include "rts/observe/observe.h"
#include "stg/ghc/rts/process.h"

static Time convert_seconds(double seconds) {
  return (Time)(seconds * RP_SECOND_NS);
}

long getRTSStatsEnabled(void) {
  const RpRuntime *runtime = rp_find_entry_runtime();
  return runtime && runtime->options.statistics != RP_STATISTICS_OFF;
}

// These counters change only in collections, which cannot start while the caller has `cap`.
static void read_statistics(RpCap *cap, void *context) {
  RTSStats *statistics = context;
  const RpCollectionHistory *history = &cap->runtime->observers->history;
  const RpCollectionRecord *last = &history->last;
  RpTimes total = rp_get_run_times(cap);
  RpTimes collector = rp_get_collection_times(cap);
  *statistics = (RTSStats){
      .gcs = cap->heap->statistics.minor_collections + cap->heap->statistics.major_collections,
      .major_gcs = cap->heap->statistics.major_collections,
      .allocated_bytes = history->allocated_bytes,
      .max_live_bytes = cap->heap->statistics.max_live_bytes,
      .max_large_objects_bytes = history->max_large_bytes,
      .max_mem_in_use_bytes = cap->heap->statistics.peak_heap_bytes,
      .cumulative_live_bytes = history->cumulative_live_bytes,
      .copied_bytes = cap->heap->statistics.copied_bytes,
      .mutator_cpu_ns = convert_seconds(total.cpu_seconds - collector.cpu_seconds),
      .mutator_elapsed_ns = convert_seconds(total.wall_seconds - collector.wall_seconds),
      .gc_cpu_ns = convert_seconds(collector.cpu_seconds),
      .gc_elapsed_ns = convert_seconds(collector.wall_seconds),
      .cpu_ns = convert_seconds(total.cpu_seconds),
      .elapsed_ns = convert_seconds(total.wall_seconds),
      .gc = {.gen = last->major,
             .threads = enabled_capabilities,
             .allocated_bytes = last->allocated_bytes,
             .live_bytes = last->live_bytes,
             .large_objects_bytes = last->large_bytes,
             .mem_in_use_bytes = last->live_bytes + enabled_capabilities * cap->heap->nursery_bytes,
             .copied_bytes = last->copied_bytes,
             .cpu_ns = convert_seconds(last->duration.cpu_seconds),
             .elapsed_ns = convert_seconds(last->duration.wall_seconds)},
  };
}

void getRTSStats(RTSStats *statistics) {
  rp_ghc_borrow_capability(__func__, read_statistics, statistics);
}
