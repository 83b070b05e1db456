// Updating thunks, and following the indirections that updates leave.
#pragma once

#include "rts/heap/heap.h"

// Overwrites `blackhole` with an indirection to `value`, applies the write barrier, and wakes the
// threads that are blocked on it.
void rp_update(RpCap *cap, RpThunk *blackhole, RpWord value);

// The part of rp_update that does not concern other threads.
void rp_write_indirection(RpCap *cap, RpThunk *blackhole, RpWord value);

// Returns the target of the untagged `pointer` if it is an indirection or an instantiated CAF.
// Otherwise returns `pointer`.
RP_INLINE RpWord rp_resolve_indirection(RpCap *cap, RpWord pointer) {
  if (rp_get_header(pointer) == &rp_caf_info)
    pointer = rp_find_caf_value(cap, pointer) ?: pointer;
  return !RP_TAG(pointer) && rp_is_indirection(pointer)
             ? RP_LOAD_RELAXED(((RpThunk *)pointer)->payload)
             : pointer;
}

// Applies rp_resolve_indirection until `pointer` is tagged or stops changing.
RP_INLINE RpWord rp_skip_indirections(RpCap *cap, RpWord pointer) {
  for (RpWord next; !RP_TAG(pointer) && (next = rp_resolve_indirection(cap, pointer)) != pointer;)
    pointer = next;
  return pointer;
}
