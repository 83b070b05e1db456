// Lists of pointers, stored outside the heap, whose old prefix a minor collection skips. They grow
// at the end, so pointers to young objects are near the end.
#pragma once

#include "rts/base/vector.h"
#include "rts/gc/gc.h"

typedef struct RpGenerationalList {
  RpVector pointers;
  size_t old_count; // the length of the prefix that refers to no young object
} RpGenerationalList;

// The index of the first entry that the current collection must trace.
size_t rp_get_first_traced_index(const RpCollector *collector, size_t old_count);

// Traces `pointers` from that index up to `count`, and updates `*old_count`.
void rp_trace_generational_list(RpCollector *collector, RpWord *pointers, size_t count,
                                size_t *old_count);
