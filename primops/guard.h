// The messages of guards. A guard returns NULL if its operands are valid: primops/table.def.
#pragma once

#include <inttypes.h>

#include "reprise/base/code.h"

// Formats into a thread-local buffer, which the next call overwrites.
[[gnu::cold, gnu::format(printf, 1, 2)]] const char *rp_format_guard_error(const char *format, ...);

RP_INLINE const char *rp_check_not_negative(const char *operand_name, RpWord operand) {
  return (RpInt)operand >= 0
             ? nullptr
             : rp_format_guard_error("%s %" PRId64 " is negative", operand_name, (RpInt)operand);
}

// In rp_check_range and rp_check_shrink_length, `array_description` is "an array" or "a byte
// array".
RP_INLINE const char *rp_check_range(RpWord start, RpWord count, const char *array_description,
                                     size_t length) {
  return start <= length && count <= length - start
             ? nullptr
             : rp_format_guard_error("the range of length %" PRId64 " at index %" PRId64
                                     " is out of bounds for %s of length %zu",
                                     (RpInt)count, (RpInt)start, array_description, length);
}

RP_INLINE const char *rp_check_shrink_length(RpWord new_length, const char *array_description,
                                             size_t length) {
  return new_length <= length
             ? nullptr
             : rp_check_not_negative("size", new_length)
                   ?: rp_format_guard_error("cannot shrink %s of length %zu to length %" PRIu64,
                                            array_description, length, new_length);
}

// Both ranges must be within their arrays.
RP_INLINE const char *rp_check_disjoint(RpWord a, RpWord a_start, RpWord b, RpWord b_start,
                                        RpWord count) {
  return a != b || a_start + count <= b_start || b_start + count <= a_start
             ? nullptr
             : rp_format_guard_error("the ranges of length %" PRIu64 " at indices %" PRIu64
                                     " and %" PRIu64 " overlap",
                                     count, a_start, b_start);
}
