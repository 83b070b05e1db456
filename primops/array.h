// Arrays of pointers. Small arrays differ only in their kind, and a frozen array is a mutable array
// that is no longer written. The collector finds writes as in Note [Remembered sets].
#pragma once

#include "sized.h"

extern const RpInfo rp_array_info;

// Allocates from cap->hp, and returns 0 if the heap cannot hold the array. If `value` is 0, each
// element is the array itself.
RpWord rp_new_array(RpCap *cap, const RpInfo *info, size_t count, RpWord value);

RP_INLINE RpArray *rp_as_array(RpWord array) {
  return rp_untag_other(array);
}
