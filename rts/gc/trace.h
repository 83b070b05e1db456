// Finding the live objects: copying the young ones and marking the others.
#pragma once

#include "rts/gc/marks.h"
#include "rts/gc/statics.h"

typedef struct RpParallelTrace RpParallelTrace;

// The state of one OS thread in one collection.
struct RpCollector {
  RpCap *cap; // the capability on whose OS thread the collector runs
  RpHeap *heap;
  RpLocalHeap *local;      // of `cap`
  const RpCap *root_owner; // the capability whose roots are being traced, or NULL
  bool major;
  RpRange large_and_young; // the large and the young space
  RpRange from_space;      // the nurseries and the occupied survivor space
  RpRange ageing;          // the part of from-space whose objects a serial collector keeps young
  RpRange marking;         // the old objects of a major collection; empty in a minor one
  RpRange survivors;       // the to-space of the objects that stay young
  RpWord *survivors_top;
  RpWord *old_top;
  RpWord *promotion_start; // `promoted_words` excludes the objects from here up to `old_top`
  size_t promoted_words;

  // The remaining fields are for a worker: Note [Parallel tracing].
  RpParallelTrace *parallel; // NULL in a serial collector
  RpWord *survivors_limit;
  RpWord *old_limit;
  int poll_countdown; // the steps until the next check for idle workers
};

// Evacuates the object that `*slot` points at, and updates `*slot`. Idempotent.
void rp_trace(RpCollector *collector, RpWord *slot);
void rp_trace_remembered_sets(RpCollector *collector);
// Traces everything reachable from the grey objects.
void rp_trace_transitively(RpCollector *collector);

// For weak references. Returns whether the object at `*slot` has been reached so far, and if so
// updates `*slot`.
bool rp_has_survived(RpCollector *collector, RpWord *slot);

// Follows indirections and forwarding pointers, without evacuating any object.
RpWord rp_follow_indirections(RpCollector *collector, RpWord pointer);

// For a major collection. `pointer` is a static object, an immediate or 0.
RP_INLINE void rp_mark_static(RpCollector *collector, RpWord pointer) {
  if (rp_is_immediate(pointer)) {
    RpWord *reached = rp_map_find(&collector->heap->statics.immediate_keys, pointer);
    if (RP_UNLIKELY(reached))
      RP_STORE_RELAXED(*reached, true);
  } else if (pointer && rp_may_reference_cafs(pointer)) {
    rp_add_grey_static(collector, pointer);
  }
}

// A copied object's header is its new address plus RP_FORWARDED.
enum { RP_FORWARDED = 1 };

// Returns the header of the heap object at `pointer`, which another worker may overwrite.
RP_INLINE RpWord rp_load_header(RpWord pointer) {
  return RP_LOAD_ACQUIRE(*(const RpWord *)rp_untag(pointer));
}

// Whether the object at `pointer` is white: this collection frees it unless tracing reaches it.
RP_INLINE bool rp_is_unreached(const RpCollector *collector, RpWord pointer) {
  const RpHeap *heap = collector->heap;
  if (rp_range_contains(collector->from_space, pointer))
    return !(rp_load_header(pointer) & RP_FORWARDED);
  if (rp_range_contains(collector->marking, pointer))
    return !rp_is_marked(heap->marks, rp_get_mark_index(heap, pointer));
  if (!rp_range_contains(heap->large.range, pointer))
    return false;
  const RpRun *run = rp_get_run(&heap->large, pointer);
  return !RP_READ_SHARED(run->marked) && (collector->major || run->state == RP_RUN_YOUNG);
}
