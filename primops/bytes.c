#include "reprise/primops/bytes.h"

#include <stdckdint.h>
#include <string.h>

RpWord rp_prim_new_bytes(RpCap *cap, RpWord **hp, RpWord size_bytes) {
  if (size_bytes > RP_INLINE_PAYLOAD_WORDS * sizeof(RpWord))
    return RP_WITH_SAVED_HP(rp_new_bytes(cap, size_bytes));
  return rp_init_bytes(rp_bump(hp, rp_get_byte_array_words(size_bytes)), size_bytes);
}

RpWord rp_prim_new_aligned_bytes(RpCap *cap, [[maybe_unused]] RpWord **hp, RpWord size_bytes,
                                 RpWord alignment_bytes) {
  return rp_new_pinned_bytes(cap, size_bytes, alignment_bytes);
}

// Aligned like the memory of malloc, as in GHC.
RpWord rp_prim_new_pinned_bytes(RpCap *cap, RpWord **hp, RpWord size_bytes) {
  return rp_prim_new_aligned_bytes(cap, hp, size_bytes, alignof(max_align_t));
}

RpWord rp_prim_bytes_pinned(RpCap *cap, RpWord array) {
  return rp_is_pinned(cap, array);
}

RpWord rp_prim_compare_bytes([[maybe_unused]] RpCap *cap, RpWord a, RpWord a_start, RpWord b,
                             RpWord b_start, RpWord count) {
  return (RpWord)(RpInt)__builtin_memcmp(rp_get_byte_address(a, a_start),
                                         rp_get_byte_address(b, b_start), count);
}

void rp_prim_copy_bytes([[maybe_unused]] RpCap *cap, RpWord from, RpWord from_start, RpWord to,
                        RpWord to_start, RpWord count) {
  __builtin_memmove(rp_get_byte_address(to, to_start), rp_get_byte_address(from, from_start),
                    count);
}

// If `count` is 0 the address may be null, which memmove does not allow.
void rp_prim_copy_bytes_out([[maybe_unused]] RpCap *cap, RpWord from, RpWord start, void *to,
                            RpWord count) {
  if (count)
    __builtin_memmove(to, rp_get_byte_address(from, start), count);
}

void rp_prim_copy_bytes_in([[maybe_unused]] RpCap *cap, const void *from, RpWord to, RpWord start,
                           RpWord count) {
  if (count)
    __builtin_memmove(rp_get_byte_address(to, start), from, count);
}

void rp_prim_set_bytes([[maybe_unused]] RpCap *cap, RpWord array, RpWord start, RpWord count,
                       RpWord byte) {
  __builtin_memset(rp_get_byte_address(array, start), (unsigned char)byte, count);
}

const char *rp_guard_bytes_range(RpWord array, RpWord start, RpWord count, ...) {
  return rp_check_range(start, count, "a byte array", rp_get_byte_count(array));
}

const RpInfo rp_byte_array_info = {.kind = RP_BYTE_ARRAY, .name = "a byte array"};

RpWord rp_new_bytes(RpCap *cap, size_t size_bytes) {
  if (!rp_heap_can_hold(cap, size_bytes))
    return 0;
  return rp_init_bytes(rp_allocate(cap, rp_get_byte_array_words(size_bytes)), size_bytes);
}

RpWord rp_new_pinned_bytes(RpCap *cap, size_t size_bytes, size_t alignment_bytes) {
  size_t padded_bytes;
  if (ckd_add(&padded_bytes, size_bytes, alignment_bytes) || !rp_heap_can_hold(cap, padded_bytes))
    return 0;
  void *memory = rp_allocate_pinned(cap, rp_get_byte_array_words(size_bytes), alignment_bytes,
                                    offsetof(RpByteArray, bytes));
  return rp_init_bytes(memory, size_bytes);
}

static RpWord resize_bytes(RpCap *cap, RpWord array, size_t size_bytes) {
  size_t old_bytes = rp_get_byte_count(array);
  if (size_bytes <= rp_round_up_to_words(old_bytes) * sizeof(RpWord)) {
    rp_as_bytes(array)->size_bytes = size_bytes;
    return array;
  }
  RpWord grown = rp_new_bytes(cap, size_bytes);
  if (grown)
    memcpy(rp_get_byte_address(grown, 0), rp_get_byte_address(array, 0), old_bytes);
  return grown;
}

RpWord rp_prim_resize_bytes(RpCap *cap, RpWord **hp, RpWord array, RpWord size_bytes) {
  return RP_WITH_SAVED_HP(resize_bytes(cap, array, size_bytes));
}

const char *rp_guard_alignment(RpWord size_bytes, RpWord alignment_bytes) {
  if ((RpInt)alignment_bytes <= 0 || alignment_bytes & (alignment_bytes - 1))
    return rp_format_guard_error("alignment %" PRId64 " is not a power of two",
                                 (RpInt)alignment_bytes);
  return rp_check_not_negative("size", size_bytes);
}

const char *rp_guard_bytes_resize([[maybe_unused]] RpWord array, RpWord size_bytes) {
  return rp_check_not_negative("size", size_bytes);
}

const char *rp_guard_bytes_shrink(RpWord array, RpWord size_bytes) {
  return rp_check_shrink_length(size_bytes, "a byte array", rp_get_byte_count(array));
}

const char *rp_guard_pinned(RpWord array) {
  return rp_is_pinned(rp_get_current_capability(), array) ? nullptr
                                                          : "the byte array is not pinned";
}

const char *rp_guard_bytes_ranges(RpWord a, RpWord a_start, RpWord b, RpWord b_start,
                                  RpWord count) {
  return rp_guard_bytes_range(a, a_start, count) ?: rp_guard_bytes_range(b, b_start, count);
}

const char *rp_guard_bytes_copy(RpWord from, RpWord from_start, RpWord to, RpWord to_start,
                                RpWord count) {
  return rp_guard_bytes_ranges(from, from_start, to, to_start, count)
             ?: rp_check_disjoint(from, from_start, to, to_start, count);
}

const char *rp_guard_bytes_out(RpWord from, RpWord start, const void *to, RpWord count) {
  return rp_guard_bytes_range(from, start, count) ?: (count ? rp_guard_not_null(to) : nullptr);
}

const char *rp_guard_bytes_in(const void *from, RpWord to, RpWord start, RpWord count) {
  return rp_guard_bytes_out(to, start, from, count);
}

static const char *check_element(RpWord array, RpWord index, size_t element_bytes) {
  size_t length = rp_get_byte_count(array) / element_bytes;
  return index < length
             ? nullptr
             : rp_format_guard_error("index %" PRId64
                                     " is out of bounds for an array of %zu %zu-byte elements",
                                     (RpInt)index, length, element_bytes);
}

#define DEFINE_GUARDS(size)                                                                        \
  const char *rp_guard_element##size(RpWord array, RpWord index, ...) {                            \
    return check_element(array, index, size);                                                      \
  }                                                                                                \
  const char *rp_guard_unaligned##size(RpWord array, RpWord offset, ...) {                         \
    return rp_guard_bytes_range(array, offset, size);                                              \
  }

DEFINE_GUARDS(1)
DEFINE_GUARDS(2)
DEFINE_GUARDS(4)
DEFINE_GUARDS(8)
