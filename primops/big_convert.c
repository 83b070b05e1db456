// Big integers to and from doubles and text.
#include <float.h>
#include <math.h>

#include "reprise/primops/limbs.h"
#include "rts/base/sizes.h"
#include "rts/runtime/gmp_memory.h"

enum { MIN_BASE = 2, MAX_BASE = 36, DECIMAL_DIGITS = 10 };

// ---- Doubles

// The top 64 bits determine the rounding. The lowest of them is a sticky bit for the dropped bits.
double rp_prim_big_to_double(RpWord integer) {
  RpLimbs x = rp_get_limbs(integer);
  if (!x.count)
    return 0;
  size_t dropped_bits = rp_max(rp_prim_big_bit_length(integer), RP_LIMB_BITS) - RP_LIMB_BITS;
  const mp_limb_t *low = x.data + dropped_bits / RP_LIMB_BITS;
  unsigned bit_shift = dropped_bits % RP_LIMB_BITS;
  RpWord top = bit_shift ? low[0] >> bit_shift | low[1] << (RP_LIMB_BITS - bit_shift) : low[0];
  top |= mpn_scan1(x.data, 0) < dropped_bits;
  double magnitude = ldexp((double)top, (int)rp_min(dropped_bits, DBL_MAX_EXP));
  return x.negative ? -magnitude : magnitude;
}

RpWord rp_double_to_big(RpCap *cap, double a) {
  int bits;
  double fraction = frexp(fabs(a), &bits);
  if (!isfinite(a) || bits <= RP_LIMB_BITS)
    return rp_new_single_limb_big(cap, a < 0, isfinite(a) ? (RpWord)fabs(a) : 0);
  mp_limb_t top = (mp_limb_t)ldexp(fraction, RP_LIMB_BITS);
  RpLimbs limbs = {&top, 1, a < 0};
  return rp_finish_big(rp_shift_limbs_left(cap, limbs, (size_t)bits - RP_LIMB_BITS));
}

const char *rp_guard_finite(double value) {
  return isfinite(value) ? nullptr : rp_format_guard_error("%f is not finite", value);
}

// ---- Text. GMP's digits are numbers, not characters.

static size_t floor_log2(RpWord base) {
  return RP_LIMB_BITS - 1 - (size_t)__builtin_clzll(base);
}

// mpn_get_str destroys its operand, may write leading zeroes, and needs space for the largest
// number with as many limbs, plus one digit.
RpWord rp_big_to_text(RpCap *cap, RpWord integer, RpWord base) {
  RpLimbs x = rp_get_limbs(integer);
  size_t max_digits = (size_t)x.count * RP_LIMB_BITS / floor_log2(base) + 1;
  RpWord text = rp_new_bytes(cap, x.negative + max_digits + 1);
  if (!text)
    return 0;
  unsigned char *digits = rp_get_byte_address(text, x.negative);
  digits[0] = 0;
  rp_check_gmp_memory(cap, (size_t)x.count);
  size_t count = x.count ? mpn_get_str(digits, (int)base, rp_copy_limbs(cap, x).data, x.count) : 1;
  size_t leading_zero_count = 0;
  while (leading_zero_count + 1 < count && !digits[leading_zero_count])
    leading_zero_count++;
  for (size_t i = leading_zero_count; i < count; i++)
    digits[i - leading_zero_count] = "0123456789abcdefghijklmnopqrstuvwxyz"[digits[i]];
  if (x.negative)
    *rp_get_byte_address(text, 0) = '-';
  rp_as_bytes(text)->size_bytes = x.negative + count - leading_zero_count;
  return text;
}

// Returns MAX_BASE if `character` is not a digit.
static unsigned get_digit_value(unsigned char character) {
  if (character >= '0' && character <= '9')
    return character - '0';
  if (character >= 'a' && character <= 'z')
    return character - 'a' + DECIMAL_DIGITS;
  return character >= 'A' && character <= 'Z' ? character - 'A' + DECIMAL_DIGITS : MAX_BASE;
}

typedef struct Numeral {
  const unsigned char *digits;
  size_t count;
  bool negative;
} Numeral;

static Numeral split_sign(RpWord text) {
  const RpByteArray *array = rp_as_bytes(text);
  int first = array->size_bytes ? array->bytes[0] : 0;
  bool has_sign = first == '-' || first == '+';
  return (Numeral){array->bytes + has_sign, array->size_bytes - has_sign, first == '-'};
}

RpWord rp_prim_is_numeral(RpWord text, RpWord base) {
  Numeral numeral = split_sign(text);
  for (size_t i = 0; i < numeral.count; i++)
    if (get_digit_value(numeral.digits[i]) >= base)
      return false;
  return numeral.count > 0;
}

// mpn_set_str needs at least one digit, and space for the largest number with as many digits, plus
// one limb.
RpWord rp_text_to_big(RpCap *cap, RpWord text, RpWord base) {
  Numeral numeral = split_sign(text);
  for (; numeral.count && numeral.digits[0] == '0'; numeral.count--)
    numeral.digits++;
  if (!numeral.count)
    return rp_new_single_limb_big(cap, false, 0);
  RpLimbs scratch = rp_new_limbs(cap, (mp_size_t)rp_round_up_to_words(numeral.count), false);
  unsigned char *digits = (unsigned char *)scratch.data;
  for (size_t i = 0; i < numeral.count; i++)
    digits[i] = (unsigned char)get_digit_value(numeral.digits[i]);
  size_t max_limbs = numeral.count * (floor_log2(base) + 1) / RP_LIMB_BITS + 1;
  RpLimbs limbs = rp_new_limbs(cap, (mp_size_t)max_limbs + 1, numeral.negative);
  rp_check_gmp_memory(cap, max_limbs);
  limbs.count = mpn_set_str(limbs.data, digits, numeral.count, (int)base);
  return rp_finish_big(limbs);
}

const char *rp_guard_base([[maybe_unused]] RpWord text, RpWord base) {
  return base >= MIN_BASE && base <= MAX_BASE
             ? nullptr
             : rp_format_guard_error("base %" PRId64 " is not from 2 to 36", (RpInt)base);
}

const char *rp_guard_big_base(RpWord integer, RpWord base) {
  return rp_guard_big(integer) ?: rp_guard_base(integer, base);
}

const char *rp_guard_numeral(RpWord text, RpWord base) {
  return rp_guard_base(text, base)
             ?: (rp_prim_is_numeral(text, base)
                     ? nullptr
                     : rp_format_guard_error("the text is not a numeral in base %" PRIu64, base));
}
