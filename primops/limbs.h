// Helpers for the implementation of big.h. Only this header includes GMP's.
//
// No mpn function accepts an operand without limbs, unless a comment at its call says so.
#pragma once

#include <gmp.h>
#include <limits.h>

#include "big.h"

static_assert(GMP_NUMB_BITS == 64 && sizeof(mp_limb_t) == sizeof(RpWord), "a limb is a word");

enum { RP_LIMB_BITS = GMP_NUMB_BITS };

// The sign and magnitude of a big integer, in the form that mpn functions take.
typedef struct RpLimbs {
  mp_limb_t *data;
  mp_size_t count;
  bool negative;
} RpLimbs;

RP_INLINE RpLimbs rp_get_limbs(RpWord integer) {
  RpBig *big = rp_as_big(integer);
  return (RpLimbs){(mp_limb_t *)big->limbs, (mp_size_t)rp_get_limb_count(big), big->negative};
}

// Allocates `count` limbs in the heap, for a result or as scratch space.
RP_INLINE RpLimbs rp_new_limbs(RpCap *cap, mp_size_t count, bool negative) {
  RpBig *big = rp_allocate(cap, RP_WORDS_OF(RpBig) + (size_t)count);
  rp_init_bytes(big, rp_get_big_size_bytes((size_t)count));
  return (RpLimbs){(mp_limb_t *)big->limbs, count, negative};
}

RP_INLINE RpLimbs rp_trim_limbs(RpLimbs limbs) {
  while (limbs.count && !limbs.data[limbs.count - 1])
    limbs.count--;
  return limbs;
}

// Turns `limbs`, which come from rp_new_limbs, into a normalised big integer.
RP_INLINE RpWord rp_finish_big(RpLimbs limbs) {
  limbs = rp_trim_limbs(limbs);
  RpBig *big = (RpBig *)limbs.data - 1;
  big->negative = limbs.negative && limbs.count;
  return rp_init_bytes(big, rp_get_big_size_bytes((size_t)limbs.count));
}

// Returns a copy of `limbs`, zero-extended to `count` limbs. `count` is at least limbs.count.
RP_INLINE RpLimbs rp_widen_limbs(RpCap *cap, RpLimbs limbs, mp_size_t count) {
  RpLimbs copy = rp_new_limbs(cap, count, limbs.negative);
  __builtin_memcpy(copy.data, limbs.data, (size_t)limbs.count * sizeof(mp_limb_t));
  __builtin_memset(copy.data + limbs.count, 0, (size_t)(count - limbs.count) * sizeof(mp_limb_t));
  return copy;
}

RP_INLINE RpLimbs rp_copy_limbs(RpCap *cap, RpLimbs limbs) {
  return rp_widen_limbs(cap, limbs, limbs.count);
}

RP_INLINE RpWord rp_new_single_limb_big(RpCap *cap, bool negative, RpWord magnitude) {
  RpLimbs limbs = rp_new_limbs(cap, 1, negative);
  limbs.data[0] = magnitude;
  return rp_finish_big(limbs);
}

RP_INLINE int rp_compare_magnitudes(RpLimbs a, RpLimbs b) {
  if (a.count != b.count)
    return a.count < b.count ? -1 : 1;
  return a.count ? mpn_cmp(a.data, b.data, a.count) : 0;
}

RP_INLINE void rp_swap_limbs(RpLimbs *a, RpLimbs *b) {
  RpLimbs first = *a;
  *a = *b;
  *b = first;
}

// Each shifts the magnitude into newly allocated limbs, and trims leading zero limbs.
RpLimbs rp_shift_limbs_left(RpCap *cap, RpLimbs limbs, size_t bits);
RpLimbs rp_shift_limbs_right(RpCap *cap, RpLimbs limbs, size_t bits);
