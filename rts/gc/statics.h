// Tracing static objects, to find the CAFs that the program may still use: Note [CAFs].
#pragma once

#include "rts/gc/gc.h"
#include "rts/heap/heap.h"

// Traces the values of statics.young_cafs in a minor collection.
void rp_trace_young_cafs(RpCollector *collector);

// The remaining functions are for a major collection. Static objects are constant, so each worker
// scans those that it reaches, and the hot path needs no lock.
void rp_add_grey_static(RpCollector *collector, RpWord pointer);

// Returns whether the static object at `pointer` has to be scanned.
RP_INLINE bool rp_may_reference_cafs(RpWord pointer) {
  const RpInfo *info = rp_get_header(pointer);
  return !rp_has_fixed_layout(info) || info->pointer_count || info->static_references;
}

// Scans the grey static objects, and returns whether there were any.
bool rp_scan_statics(RpCollector *collector);
void rp_sweep_cafs(RpCollector *collector);
