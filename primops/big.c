// Big integers: comparison, addition and multiplication.
#include "reprise/primops/limbs.h"

#include <stdckdint.h>

#include "rts/runtime/gmp_memory.h"

RpWord rp_prim_big_compare(RpWord a, RpWord b) {
  RpLimbs x = rp_get_limbs(a);
  RpLimbs y = rp_get_limbs(b);
  int order = x.negative == y.negative ? rp_compare_magnitudes(x, y) : 1;
  RpInt sign = (order > 0) - (order < 0);
  return (RpWord)(x.negative ? -sign : sign);
}

RpWord rp_big_negate(RpCap *cap, RpWord a) {
  RpLimbs negated = rp_copy_limbs(cap, rp_get_limbs(a));
  negated.negative = !negated.negative;
  return rp_finish_big(negated);
}

// mpn_add and mpn_sub take the longer operand first, and mpn_sub must not borrow.
static RpWord add_signed_limbs(RpCap *cap, RpLimbs x, RpLimbs y) {
  bool same_sign = x.negative == y.negative;
  if (same_sign ? x.count < y.count : rp_compare_magnitudes(x, y) < 0)
    rp_swap_limbs(&x, &y);
  if (!y.count)
    return rp_finish_big(rp_copy_limbs(cap, x));
  RpLimbs sum = rp_new_limbs(cap, x.count + same_sign, x.negative);
  if (same_sign)
    sum.data[x.count] = mpn_add(sum.data, x.data, x.count, y.data, y.count);
  else
    mpn_sub(sum.data, x.data, x.count, y.data, y.count);
  return rp_finish_big(sum);
}

RpWord rp_big_add(RpCap *cap, RpWord a, RpWord b) {
  return add_signed_limbs(cap, rp_get_limbs(a), rp_get_limbs(b));
}

RpWord rp_big_subtract(RpCap *cap, RpWord a, RpWord b) {
  RpLimbs negated = rp_get_limbs(b);
  negated.negative = !negated.negative;
  return add_signed_limbs(cap, rp_get_limbs(a), negated);
}

// mpn_mul takes the longer operand first.
RpWord rp_big_multiply(RpCap *cap, RpWord a, RpWord b) {
  RpLimbs x = rp_get_limbs(a);
  RpLimbs y = rp_get_limbs(b);
  if (x.count < y.count)
    rp_swap_limbs(&x, &y);
  if (!y.count)
    return rp_new_single_limb_big(cap, false, 0);
  if (!rp_heap_can_hold(cap, rp_get_big_size_bytes((size_t)(x.count + y.count))))
    return 0;
  RpLimbs product = rp_new_limbs(cap, x.count + y.count, x.negative != y.negative);
  if (y.count == 1) {
    product.data[x.count] = mpn_mul_1(product.data, x.data, x.count, y.data[0]);
    return rp_finish_big(product);
  }
  rp_check_gmp_memory(cap, (size_t)product.count);
  if (a == b)
    mpn_sqr(product.data, x.data, x.count);
  else
    mpn_mul(product.data, x.data, x.count, y.data, y.count);
  return rp_finish_big(product);
}

static bool can_power_fit(const RpCap *cap, RpWord base, RpWord exponent) {
  size_t bits = rp_prim_big_bit_length(base);
  size_t min_bits;
  return !bits ||
         (!ckd_mul(&min_bits, bits - 1, exponent) && rp_heap_can_hold(cap, min_bits / CHAR_BIT));
}

RpWord rp_big_power(RpCap *cap, RpWord base, RpWord exponent) {
  if (!exponent)
    return rp_new_single_limb_big(cap, false, 1);
  if (!can_power_fit(cap, base, exponent))
    return 0;
  RpWord power = base;
  for (int bit = RP_LIMB_BITS - 2 - __builtin_clzll(exponent); power && bit >= 0; bit--) {
    power = rp_big_multiply(cap, power, power);
    if (power && exponent >> bit & 1)
      power = rp_big_multiply(cap, power, base);
  }
  return power;
}

const char *rp_guard_big(RpWord integer) {
  const RpBig *big = rp_as_big(integer);
  if (big->size_bytes && big->size_bytes % sizeof(RpWord) == 0) {
    size_t count = rp_get_limb_count(big);
    if (count ? big->negative <= 1 && big->limbs[count - 1] : !big->negative)
      return nullptr;
  }
  return rp_format_guard_error("the byte array of length %zu is not a big integer",
                               big->size_bytes);
}

const char *rp_guard_bigs(RpWord a, RpWord b) {
  return rp_guard_big(a) ?: rp_guard_big(b);
}

const char *rp_guard_big_count(RpWord integer, RpWord count) {
  return rp_check_not_negative("count", count) ?: rp_guard_big(integer);
}

const char *rp_guard_big_natural(RpWord integer) {
  return rp_guard_big(integer)
             ?: (rp_as_big(integer)->negative ? "the integer is negative" : nullptr);
}

#define DEFINE_PRIMOP(name, parameters, arguments)                                                 \
  RpWord rp_prim_##name(RpCap *cap, RpWord **hp, RP_UNPARENTHESISE parameters) {                   \
    return RP_WITH_SAVED_HP(rp_##name(cap, RP_UNPARENTHESISE arguments));                          \
  }
RP_BIG_OPERATIONS(DEFINE_PRIMOP)

RP_INLINE RpWord bump_big(RpWord **hp, bool negative, RpWord magnitude) {
  RpBig *big = rp_bump(hp, RP_WORDS_OF(RpBig) + 1);
  big->negative = negative;
  big->limbs[0] = magnitude;
  return rp_init_bytes(big, rp_get_big_size_bytes(magnitude != 0));
}

RpWord rp_prim_word_to_big([[maybe_unused]] RpCap *cap, RpWord **hp, RpWord value) {
  return bump_big(hp, false, value);
}

RpWord rp_prim_int_to_big([[maybe_unused]] RpCap *cap, RpWord **hp, RpWord value) {
  bool negative = (RpInt)value < 0;
  return bump_big(hp, negative, negative ? -value : value);
}

RpWord rp_prim_big_to_int(RpWord integer) {
  const RpBig *big = rp_as_big(integer);
  RpWord low = rp_get_limb_count(big) ? big->limbs[0] : 0;
  return big->negative ? -low : low;
}

RpWord rp_prim_big_fits_int(RpWord integer) {
  const RpBig *big = rp_as_big(integer);
  return rp_get_limb_count(big) <= 1 && ((RpInt)rp_prim_big_to_int(integer) < 0) == big->negative;
}

RpWord rp_prim_big_sign(RpWord integer) {
  const RpBig *big = rp_as_big(integer);
  return big->negative ? (RpWord)-1 : rp_get_limb_count(big) != 0;
}
