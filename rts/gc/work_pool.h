// Load balancing and termination for parallel tracing.
//
// A worker's grey lists are private, so pushing and popping need no atomic operations. A worker
// that has no work left becomes idle. Active workers poll for idle ones, and then move the older
// half of their grey lists to the pool. Older entries tend to lead to larger subgraphs. Tracing has
// finished when the pool is empty and no worker is active.
#pragma once

#include "rts/heap/heap.h"

typedef struct RpWorkPool {
  // Whether a worker is idle and the pool is empty. Active workers read no other field.
  alignas(RP_CACHE_LINE_BYTES) bool needs_work;
  // Idle workers poll these two fields.
  alignas(RP_CACHE_LINE_BYTES) bool has_work;
  bool has_finished;
  RpLock lock; // protects all fields, and heap->shared_grey
  unsigned active_count;
  unsigned idle_count;
} RpWorkPool;

// Adds an active worker. Returns false if tracing has already finished.
bool rp_join_work_pool(RpCap *cap, RpWorkPool *pool);

// Moves some of the grey entries of `cap` to the pool, if it has enough.
void rp_donate_work(RpCap *cap, RpWorkPool *pool);

// Waits until it can move entries from the pool to the empty grey lists of `cap`. Returns false if
// tracing has finished.
bool rp_wait_for_work(RpCap *cap, RpWorkPool *pool);
