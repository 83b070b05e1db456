// The parallel instance of the tracing loops: Note [Parallel tracing].
static constexpr bool IS_PARALLEL = true;

#include "rts/gc/trace_template.h"

void rp_trace_as_worker(RpCollector *collector, RpWord *slot) {
  trace_slot(collector, slot, false, collector->major);
}

void rp_trace_transitively_as_worker(RpCollector *collector) {
  trace_transitively(collector);
}

void rp_trace_remembered_sets_as_worker(RpCollector *collector, RpLocalHeap *local) {
  RpVector *slots = &local->scanning_slots;
  for (size_t i = 0; i < slots->count; i++)
    trace_field(collector, (RpWord *)slots->items[i], false);
  slots->count = 0;
  trace_grey_slots(collector);
  scan_remembered_objects(collector, &local->scanning_objects);
}
