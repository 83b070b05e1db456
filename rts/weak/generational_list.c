#include "rts/weak/generational_list.h"

#include "rts/gc/trace.h"

size_t rp_get_first_traced_index(const RpCollector *collector, size_t old_count) {
  return collector->major ? 0 : old_count;
}

void rp_trace_generational_list(RpCollector *collector, RpWord *pointers, size_t count,
                                size_t *old_count) {
  RP_ASSERT(collector->major || *old_count <= count, "the old part of a list is inside the list");
  *old_count = rp_get_first_traced_index(collector, *old_count);
  for (size_t i = *old_count; i < count; i++) {
    rp_trace(collector, &pointers[i]);
    if (*old_count == i && !rp_range_contains(collector->survivors, pointers[i]))
      ++*old_count;
  }
}
