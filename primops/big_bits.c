// Bitwise operations on big integers, in two's complement with unbounded sign extension.
#include <string.h>

#include "reprise/primops/limbs.h"

// mpn_lshift and mpn_rshift cannot shift by 0.

RpLimbs rp_shift_limbs_left(RpCap *cap, RpLimbs limbs, size_t bits) {
  mp_size_t limb_shift = (mp_size_t)(bits / RP_LIMB_BITS);
  unsigned bit_shift = bits % RP_LIMB_BITS;
  RpLimbs shifted = rp_new_limbs(cap, limb_shift + limbs.count + (bit_shift != 0), limbs.negative);
  memset(shifted.data, 0, (size_t)limb_shift * sizeof(mp_limb_t));
  if (bit_shift)
    shifted.data[shifted.count - 1] =
        mpn_lshift(shifted.data + limb_shift, limbs.data, limbs.count, bit_shift);
  else
    mpn_copyi(shifted.data + limb_shift, limbs.data, limbs.count);
  return rp_trim_limbs(shifted);
}

RpLimbs rp_shift_limbs_right(RpCap *cap, RpLimbs limbs, size_t bits) {
  mp_size_t limb_shift = (mp_size_t)(bits / RP_LIMB_BITS);
  unsigned bit_shift = bits % RP_LIMB_BITS;
  if (limb_shift >= limbs.count)
    return rp_new_limbs(cap, 0, limbs.negative);
  RpLimbs shifted = rp_new_limbs(cap, limbs.count - limb_shift, limbs.negative);
  if (bit_shift)
    mpn_rshift(shifted.data, limbs.data + limb_shift, shifted.count, bit_shift);
  else
    mpn_copyi(shifted.data, limbs.data + limb_shift, shifted.count);
  return rp_trim_limbs(shifted);
}

RpWord rp_big_shift_left(RpCap *cap, RpWord integer, RpWord bit_count) {
  RpLimbs x = rp_get_limbs(integer);
  if (!x.count)
    return integer;
  if (!rp_heap_can_hold(cap, rp_as_big(integer)->size_bytes + bit_count / CHAR_BIT))
    return 0;
  return rp_finish_big(rp_shift_limbs_left(cap, x, bit_count));
}

// The shift rounds down, so a negative integer that loses a 1 bit grows in magnitude.
RpWord rp_big_shift_right(RpCap *cap, RpWord integer, RpWord bit_count) {
  RpLimbs x = rp_get_limbs(integer);
  RpWord truncated = rp_finish_big(rp_shift_limbs_right(cap, x, bit_count));
  if (x.negative && mpn_scan1(x.data, 0) < bit_count)
    return rp_big_add(cap, truncated, rp_new_single_limb_big(cap, true, 1));
  return truncated;
}

// Turns a magnitude into two's complement, or back.
static RpLimbs complement_if_negative(RpLimbs limbs) {
  if (limbs.negative)
    mpn_neg(limbs.data, limbs.data, limbs.count);
  return limbs;
}

typedef void BitwiseOperation(mp_ptr result, mp_srcptr x, mp_srcptr y, mp_size_t count);

static RpWord apply_bitwise_operation(RpCap *cap, RpWord a, RpWord b, BitwiseOperation *operation) {
  RpLimbs x = rp_get_limbs(a);
  RpLimbs y = rp_get_limbs(b);
  mp_size_t count = (x.count > y.count ? x.count : y.count) + 1; // one more limb for the sign
  x = complement_if_negative(rp_widen_limbs(cap, x, count));
  y = complement_if_negative(rp_widen_limbs(cap, y, count));
  operation(x.data, x.data, y.data, count);
  x.negative = x.data[count - 1] != 0;
  return rp_finish_big(complement_if_negative(x));
}

RpWord rp_big_and(RpCap *cap, RpWord a, RpWord b) {
  return apply_bitwise_operation(cap, a, b, mpn_and_n);
}

RpWord rp_big_or(RpCap *cap, RpWord a, RpWord b) {
  return apply_bitwise_operation(cap, a, b, mpn_ior_n);
}

RpWord rp_big_xor(RpCap *cap, RpWord a, RpWord b) {
  return apply_bitwise_operation(cap, a, b, mpn_xor_n);
}

// Negating flips every bit above the lowest 1.
RpWord rp_prim_big_test_bit(RpWord integer, RpWord index) {
  RpLimbs x = rp_get_limbs(integer);
  if (index / RP_LIMB_BITS >= (size_t)x.count)
    return x.negative;
  RpWord bit = x.data[index / RP_LIMB_BITS] >> index % RP_LIMB_BITS & 1;
  return bit ^ (x.negative && mpn_scan1(x.data, 0) < index);
}

RpWord rp_prim_big_bit_length(RpWord integer) {
  RpLimbs x = rp_get_limbs(integer);
  return x.count ? (RpWord)(x.count * RP_LIMB_BITS - __builtin_clzll(x.data[x.count - 1])) : 0;
}

RpWord rp_prim_big_pop_count(RpWord integer) {
  RpLimbs x = rp_get_limbs(integer);
  return x.count ? mpn_popcount(x.data, x.count) : 0;
}
