// Tracing from the strong roots on several OS threads.
//
// Note [Parallel tracing]
// ~~~~~~~~~~~~~~~~~~~~~~~
// The capability that calls rp_collect is the *leader*. It and each helper that the client supplies
// are *workers*, with one RpCollector each. A helper may arrive late or never, so no work is
// assigned in advance. A worker first claims the roots and remembered sets of its own capability,
// whose objects are in its cache, then any that are unclaimed, and then uses the pool
// (work_pool.h).
//
// A worker copies into its own survivor partition and its own promotion buffer. It then installs
// the forwarding pointer with a compare-and-swap, and abandons the copy if that fails (Flood et al.
// 2001). The unused end of a buffer is harmless, because only marks locate old objects.
//
// Two workers may both mark and trace an old object with a fixed layout, and a slot may be in two
// remembered sets. Tracing a slot is idempotent, so slots only need atomic loads and stores. A
// store has release order, because selector evaluation reads through the slots of other workers.
// Every other kind of object is claimed by exactly one worker.
//
// The *collector lock* serialises the steps that change an object other than by its slots or by
// forwarding: selector evaluation and the narrowing of frozen chunks. It also protects the table
// of reached CAFs.
#pragma once

#include "rts/gc/trace.h"
#include "rts/gc/work_pool.h"

enum { RP_PROMOTION_BUFFER_BYTES = 32 << 10 };

// The state that the workers share.
struct RpParallelTrace {
  RpWorkPool pool;
  alignas(RP_CACHE_LINE_BYTES) RpLock lock; // the collector lock
  RpWord old_top;                           // the start of the next promotion buffer
  size_t promoted_words;
  unsigned next_unclaimed_index;
  bool are_roots_claimed[RP_MAX_CAPABILITIES];
  // The remaining fields are constant while the workers run.
  alignas(RP_CACHE_LINE_BYTES) const RpCollector *leader;
  RpWord ageing_starts[RP_MAX_CAPABILITIES]; // for each nursery
};

// Traces everything that the strong roots reach, with any helpers that arrive. `leader` must be
// unused, and continues as a serial collector afterwards.
void rp_trace_in_parallel(RpCollector *leader, bool wakes_idle);

// The instances of trace_template.h for a worker.
void rp_trace_as_worker(RpCollector *collector, RpWord *slot);
void rp_trace_transitively_as_worker(RpCollector *collector);
// Traces and empties the `scanning_slots` and `scanning_objects` of `local`.
void rp_trace_remembered_sets_as_worker(RpCollector *collector, RpLocalHeap *local);

RP_INLINE void rp_lock_collector(const RpCollector *collector) {
  if (collector->parallel)
    rp_lock(collector->cap, &collector->parallel->lock);
}

RP_INLINE void rp_unlock_collector(const RpCollector *collector) {
  if (collector->parallel)
    rp_unlock(collector->cap, &collector->parallel->lock);
}
