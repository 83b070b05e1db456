// GHC.RTS.Flags: the runtime's options in GHC's structure. The other fields are 0.
#include <Rts.h>

#include "rts/base/base.h"
#include "stg/ghc/rts/process.h"

RTS_FLAGS RtsFlags;

static uint32_t count_blocks(size_t size_bytes) {
  return size_bytes / BLOCK_SIZE > UINT32_MAX ? 0 : size_bytes / BLOCK_SIZE;
}

void rp_ghc_fill_flags(RpCap *cap) {
  static const uint32_t statistics_levels[] = {[RP_STATISTICS_OFF] = NO_GC_STATS,
                                               [RP_STATISTICS_COLLECTED] = COLLECT_GC_STATS,
                                               [RP_STATISTICS_ONE_LINE] = ONELINE_GC_STATS,
                                               [RP_STATISTICS_SUMMARY] = SUMMARY_GC_STATS,
                                               [RP_STATISTICS_VERBOSE] = VERBOSE_GC_STATS};
  const RpOptions *options = &cap->runtime->options;
  RtsFlags.GcFlags = (GC_FLAGS){
      .giveStats = statistics_levels[options->statistics],
      .maxStkSize = options->max_stack_words > UINT32_MAX ? UINT32_MAX : options->max_stack_words,
      .initialStkSize = options->first_chunk_words,
      .stkChunkSize = options->chunk_words,
      .maxHeapSize = count_blocks(options->max_heap_bytes),
      .minAllocAreaSize = count_blocks(options->nursery_bytes),
      .minOldGenSize = count_blocks(options->min_old_growth_bytes),
      .heapSizeSuggestion = count_blocks(options->suggested_heap_bytes),
      .heapSizeSuggestionAuto = options->suggested_heap_bytes == SIZE_MAX,
      .oldGenFactor = options->growth_factor,
      .generations = 2,
      .compact = true,
      .squeezeUpdFrames = true,
      .idleGCDelayTime = (Time)options->idle_period_ns,
      .doIdleGC = options->idle_period_ns > 0,
  };
  RtsFlags.ConcFlags = (CONCURRENT_FLAGS){(Time)options->slice_ns, .ctxtSwitchTicks = 1};
  RtsFlags.MiscFlags.tickInterval = (Time)options->slice_ns;
  RtsFlags.MiscFlags.install_signal_handlers = options->installs_signal_handlers;
  RtsFlags.MiscFlags.machineReadable = options->machine_readable;
  RtsFlags.DebugFlags.sanity = options->verify_heap;
  RtsFlags.TraceFlags.tracing = options->event_classes ? TRACE_EVENTLOG : TRACE_NONE;
  RtsFlags.TraceFlags.scheduler = options->event_classes & RP_LOG_THREADS;
  RtsFlags.TraceFlags.gc = options->event_classes & RP_LOG_COLLECTIONS;
  RtsFlags.TraceFlags.user = options->event_classes & RP_LOG_CAPTURES;
  RtsFlags.ParFlags =
      (PAR_FLAGS){.nCapabilities = enabled_capabilities, .migrate = true, .parGcEnabled = true};
}
