// The serial instance of the tracing loops.
static constexpr bool IS_PARALLEL = false;

#include "rts/gc/trace_template.h"

void rp_trace(RpCollector *collector, RpWord *slot) {
  RP_ASSERT(!collector->parallel, "a worker uses rp_trace_as_worker");
  trace_slot(collector, slot, false, collector->major);
}

void rp_trace_transitively(RpCollector *collector) {
  trace_transitively(collector);
}

static void clear_remembered_flags(const RpVector *objects) {
  for (size_t i = 0; i < objects->count; i++) {
    bool *remembered = rp_get_remembered_flag((void *)objects->items[i]);
    if (remembered)
      *remembered = false;
  }
}

// Runs before any other tracing, so every referent of a remembered slot is promoted and no slot
// stays remembered. That matters for a slot in a large object that this collection frees.
void rp_trace_remembered_sets(RpCollector *collector) {
  RpRuntime *runtime = collector->cap->runtime;
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    RpLocalHeap *local = owner->local_heap;
    RpVector *slots = &local->remembered_slots;
    for (size_t i = 0; i < slots->count; i++)
      trace_slot(collector, (RpWord *)slots->items[i], true, false);
    slots->count = 0;
    rp_vector_swap(&local->scanning_objects, &local->remembered_objects);
    clear_remembered_flags(&local->scanning_objects);
  }
  trace_grey_slots(collector);
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    scan_remembered_objects(collector, &owner->local_heap->scanning_objects);
  }
}
