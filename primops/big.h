// Arbitrary-precision integers.
//
// Note [Big integers]
// ~~~~~~~~~~~~~~~~~~~
// A big integer is a byte array that holds a sign and then a magnitude, as GMP's limbs. The last
// limb is not 0, so zero has no limbs, and zero is not negative. GMP works on the limbs in place,
// which is safe because allocating never collects. A result is allocated at its maximum size and
// then shrunk. GMP's allocator only ever holds temporaries, so a host program may replace it.
#pragma once

#include "bytes.h"

typedef struct RpBig {
  const RpInfo *info;
  size_t size_bytes;
  RpWord negative;
  RpWord limbs[];
} RpBig;

RP_INLINE RpBig *rp_as_big(RpWord big) {
  return rp_untag_other(big);
}

RP_INLINE size_t rp_get_limb_count(const RpBig *big) {
  return big->size_bytes / sizeof(RpWord) - 1;
}

RP_INLINE size_t rp_get_big_size_bytes(size_t limb_count) {
  return (limb_count + 1) * sizeof(RpWord);
}

RpWord rp_prim_word_to_big(RpCap *cap, RpWord **hp, RpWord value);

RpWord rp_prim_int_to_big(RpCap *cap, RpWord **hp, RpWord value);

RpWord rp_prim_big_to_int(RpWord integer);

RpWord rp_prim_big_fits_int(RpWord integer);

RpWord rp_prim_big_sign(RpWord integer);

RpWord rp_prim_big_compare(RpWord a, RpWord b);
RpWord rp_prim_big_bit_length(RpWord integer);
RpWord rp_prim_big_pop_count(RpWord integer);
RpWord rp_prim_big_test_bit(RpWord integer, RpWord index);
double rp_prim_big_to_double(RpWord integer);

// The operations that allocate from cap->hp, as each(name, parameters, arguments).
// clang-format off
#define RP_BIG_UNARY(each, name) each(name, (RpWord a), (a))
#define RP_BIG_BINARY(each, name) each(name, (RpWord a, RpWord b), (a, b))
#define RP_BIG_OPERATIONS(each) \
  RP_BIG_UNARY(each, big_negate) RP_BIG_UNARY(each, big_sqrt) \
  RP_BIG_BINARY(each, big_add) RP_BIG_BINARY(each, big_subtract) \
  RP_BIG_BINARY(each, big_multiply) RP_BIG_BINARY(each, big_power) \
  RP_BIG_BINARY(each, big_quot) RP_BIG_BINARY(each, big_rem) \
  RP_BIG_BINARY(each, big_div) RP_BIG_BINARY(each, big_mod) \
  RP_BIG_BINARY(each, big_gcd) RP_BIG_BINARY(each, big_and) \
  RP_BIG_BINARY(each, big_or) RP_BIG_BINARY(each, big_xor) \
  RP_BIG_BINARY(each, big_shift_left) RP_BIG_BINARY(each, big_shift_right) \
  RP_BIG_BINARY(each, big_to_text) RP_BIG_BINARY(each, text_to_big) \
  each(big_power_mod, (RpWord a, RpWord b, RpWord c), (a, b, c)) \
  each(double_to_big, (double a), (a))
// clang-format on

#define RP_UNPARENTHESISE(...) __VA_ARGS__
#define RP_DECLARE_BIG_OPERATION(name, parameters, arguments)                                      \
  RpWord rp_##name(RpCap *cap, RP_UNPARENTHESISE parameters);
RP_BIG_OPERATIONS(RP_DECLARE_BIG_OPERATION)

typedef struct RpDivision {
  RpWord quotient;
  RpWord remainder;
} RpDivision;

// Rounds the quotient towards negative infinity if `round_down`, and otherwise towards zero.
RpDivision rp_big_divide(RpCap *cap, RpWord a, RpWord b, bool round_down);

RpWord rp_prim_is_numeral(RpWord text, RpWord base);

const char *rp_guard_big(RpWord integer);
const char *rp_guard_bigs(RpWord a, RpWord b);
const char *rp_guard_big_natural(RpWord integer);
const char *rp_guard_big_divisor(RpWord dividend, RpWord divisor);
