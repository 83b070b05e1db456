// Byte arrays.
#pragma once

#include "address.h"
#include "sized.h"

extern const RpInfo rp_byte_array_info;

// Allocates from cap->hp. Returns 0 if the heap cannot hold the array.
RpWord rp_new_bytes(RpCap *cap, size_t size_bytes);

RP_INLINE RpByteArray *rp_as_bytes(RpWord array) {
  return rp_untag_other(array);
}

RP_INLINE size_t rp_get_byte_count(RpWord array) {
  return rp_as_bytes(array)->size_bytes;
}

RP_INLINE RpWord rp_init_bytes(void *memory, size_t size_bytes) {
  RpByteArray *array = memory;
  array->info = &rp_byte_array_info;
  array->size_bytes = size_bytes;
  return rp_tag_other(array);
}

RP_INLINE size_t rp_get_byte_array_words(size_t size_bytes) {
  return RP_WORDS_OF(RpByteArray) + rp_round_up_to_words(size_bytes);
}

RpWord rp_prim_new_bytes(RpCap *cap, RpWord **hp, RpWord size_bytes);

RpWord rp_new_pinned_bytes(RpCap *cap, size_t size_bytes, size_t alignment_bytes);

RP_INLINE unsigned char *rp_get_byte_address(RpWord array, RpWord offset) {
  return rp_as_bytes(array)->bytes + offset;
}
