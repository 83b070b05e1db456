// The parts of the report for a terminal that concern time, allocation and the heap.
#pragma once

#include "stg/profile/values.h"

// Each appends nothing if `profile` has no data for it.
void rp_print_functions(RpArena *arena, GString *out, const json_t *profile);
void rp_print_heap(RpArena *arena, GString *out, const json_t *profile);
