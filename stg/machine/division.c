// Division by a constant, as a multiplication by its reciprocal. The method is that of Granlund and
// Montgomery, "Division by invariant integers using multiplication" (1994).
#include "stg/machine/build.h"

typedef unsigned __int128 Uint128;

typedef struct Reciprocal {
  Uint128 multiplier; // at most 65 bits
  unsigned shift;
} Reciprocal;

// floor(n / divisor) is floor(n * multiplier / 2^(64 + shift)) for all n below 2^precision. The
// divisor is below 2^63, and no power of two.
static Reciprocal find_reciprocal(uint64_t divisor, unsigned precision) {
  for (unsigned shift = 0;; shift++) {
    Uint128 power = (Uint128)1 << (64 + shift);
    Uint128 multiplier = power / divisor + 1;
    if (multiplier * divisor - power <= power >> precision)
      return (Reciprocal){multiplier, shift};
  }
}

static RpValue *divide_unsigned(RpBuilder *builder, RpValue *dividend, uint64_t divisor) {
  if (__builtin_popcountg(divisor) == 1)
    return rp_build_with_constant(builder, RP_OP_SHIFT_RIGHT, dividend, __builtin_ctzg(divisor));
  if (divisor > INT64_MAX)
    return rp_compare_constant(builder, RP_IF_ABOVE_OR_EQUAL, dividend, divisor);
  Reciprocal reciprocal = find_reciprocal(divisor, 64);
  RpValue *high = rp_build_with_constant(builder, RP_OP_MULTIPLY_HIGH_UNSIGNED, dividend,
                                         (uint64_t)reciprocal.multiplier);
  if (reciprocal.multiplier <= UINT64_MAX)
    return rp_build_with_constant(builder, RP_OP_SHIFT_RIGHT, high, reciprocal.shift);
  // The 65th bit adds the dividend. Halving first keeps the sum within a word.
  RpValue *half = rp_build_with_constant(
      builder, RP_OP_SHIFT_RIGHT, rp_build_binary(builder, RP_OP_SUBTRACT, dividend, high), 1);
  return rp_build_with_constant(builder, RP_OP_SHIFT_RIGHT,
                                rp_build_binary(builder, RP_OP_ADD, half, high),
                                reciprocal.shift - 1);
}

// A shift rounds down, so a negative dividend needs a correction to round towards zero.
static RpValue *divide_signed(RpBuilder *builder, RpValue *dividend, uint64_t magnitude) {
  if (magnitude == 1)
    return dividend;
  RpValue *sign = rp_build_with_constant(builder, RP_OP_SHIFT_RIGHT_SIGNED, dividend, 63);
  if (__builtin_popcountg(magnitude) == 1) {
    unsigned shift = __builtin_ctzg(magnitude);
    RpValue *bias = rp_build_with_constant(builder, RP_OP_SHIFT_RIGHT, shift == 1 ? dividend : sign,
                                           64 - shift);
    return rp_build_with_constant(builder, RP_OP_SHIFT_RIGHT_SIGNED,
                                  rp_build_binary(builder, RP_OP_ADD, bias, dividend), shift);
  }
  Reciprocal reciprocal = find_reciprocal(magnitude, 63);
  RpValue *high = rp_build_with_constant(builder, RP_OP_MULTIPLY_HIGH, dividend,
                                         (uint64_t)reciprocal.multiplier);
  if (reciprocal.multiplier > INT64_MAX)
    high = rp_build_binary(builder, RP_OP_ADD, high, dividend);
  high = rp_build_with_constant(builder, RP_OP_SHIFT_RIGHT_SIGNED, high, reciprocal.shift);
  return rp_build_binary(builder, RP_OP_SUBTRACT, high, sign);
}

RpValue *rp_divide_by_constant(RpBuilder *builder, RpValue *dividend, uint64_t divisor,
                               bool is_signed) {
  if (!divisor)
    return nullptr;
  if (!is_signed)
    return divide_unsigned(builder, dividend, divisor);
  if ((int64_t)divisor > 0)
    return divide_signed(builder, dividend, divisor);
  return rp_build_unary(builder, RP_OP_NEGATE, RP_TYPE_WORD,
                        divide_signed(builder, dividend, -divisor));
}
