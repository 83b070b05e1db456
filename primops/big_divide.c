// Big integers: division, greatest common divisors, square roots and modular powers.
#include "reprise/primops/limbs.h"
#include "rts/base/sizes.h"
#include "rts/runtime/gmp_memory.h"

enum { LONG_DIVISOR_LIMBS = 32 };
// mpz_powm stores up to 512 powers, so it needs as much memory as another operation would on
// operands of POWER_TABLE_WEIGHT times the size of the modulus.
enum { POWER_TABLE_WEIGHT = 36 };

// Returns a read-only mpz that shares the limbs of `integer`.
static mpz_srcptr make_mpz_view(mpz_ptr header, RpWord integer) {
  static const mp_limb_t zero = 0; // mpz_roinit_n needs a limb that it can read
  RpLimbs limbs = rp_get_limbs(integer);
  return mpz_roinit_n(header, limbs.count ? limbs.data : &zero,
                      limbs.negative ? -limbs.count : limbs.count);
}

// Copies the magnitude of `result` into `limbs`, which must be large enough, and frees `result`.
static RpWord move_mpz_result(RpLimbs limbs, mpz_ptr result) {
  limbs.count = (mp_size_t)mpz_size(result);
  if (limbs.count)
    mpn_copyi(limbs.data, mpz_limbs_read(result), limbs.count);
  mpz_clear(result);
  return rp_finish_big(limbs);
}

// mpn_tdiv_qr needs a dividend that is no shorter than the divisor.
static RpDivision divide_truncating(RpCap *cap, RpWord a, RpWord b) {
  RpLimbs x = rp_get_limbs(a);
  RpLimbs y = rp_get_limbs(b);
  if (x.count < y.count)
    return (RpDivision){rp_new_single_limb_big(cap, false, 0), a};
  RpLimbs quotient = rp_new_limbs(cap, x.count - y.count + 1, x.negative != y.negative);
  RpLimbs remainder = rp_new_limbs(cap, y.count, x.negative);
  rp_check_gmp_memory(cap, (size_t)(x.count + y.count));
  mpn_tdiv_qr(quotient.data, remainder.data, 0, x.data, x.count, y.data, y.count);
  return (RpDivision){rp_finish_big(quotient), rp_finish_big(remainder)};
}

static bool have_opposite_signs(RpWord a, RpWord b) {
  return (RpInt)(rp_prim_big_sign(a) * rp_prim_big_sign(b)) < 0;
}

RpDivision rp_big_divide(RpCap *cap, RpWord a, RpWord b, bool round_down) {
  RpDivision division = divide_truncating(cap, a, b);
  if (!round_down || !have_opposite_signs(division.remainder, b))
    return division;
  return (RpDivision){rp_big_add(cap, division.quotient, rp_new_single_limb_big(cap, true, 1)),
                      rp_big_add(cap, division.remainder, b)};
}

// A short quotient depends almost only on the top limbs. mpz_tdiv_q exploits that, whereas every
// public mpn function also computes the remainder.
RpWord rp_big_quot(RpCap *cap, RpWord a, RpWord b) {
  RpLimbs x = rp_get_limbs(a);
  RpLimbs y = rp_get_limbs(b);
  if (x.count < y.count || y.count < LONG_DIVISOR_LIMBS)
    return divide_truncating(cap, a, b).quotient;
  RpLimbs quotient = rp_new_limbs(cap, x.count - y.count + 1, x.negative != y.negative);
  rp_check_gmp_memory(cap, (size_t)(x.count + y.count));
  mpz_t dividend, divisor, result;
  mpz_init(result);
  mpz_tdiv_q(result, make_mpz_view(dividend, a), make_mpz_view(divisor, b));
  return move_mpz_result(quotient, result);
}

RpWord rp_big_div(RpCap *cap, RpWord a, RpWord b) {
  return have_opposite_signs(a, b) ? rp_big_divide(cap, a, b, true).quotient
                                   : rp_big_quot(cap, a, b);
}

// mpn_mod_1 accepts a dividend without limbs.
RpWord rp_big_rem(RpCap *cap, RpWord a, RpWord b) {
  RpLimbs x = rp_get_limbs(a);
  RpLimbs y = rp_get_limbs(b);
  if (y.count == 1)
    return rp_new_single_limb_big(cap, x.negative, mpn_mod_1(x.data, x.count, y.data[0]));
  return divide_truncating(cap, a, b).remainder;
}

RpWord rp_big_mod(RpCap *cap, RpWord a, RpWord b) {
  RpWord remainder = rp_big_rem(cap, a, b);
  return have_opposite_signs(remainder, b) ? rp_big_add(cap, remainder, b) : remainder;
}

// mpn_gcd destroys its operands, takes the larger first, and needs one of them to be odd.
static RpLimbs compute_multi_limb_gcd(RpCap *cap, RpLimbs x, RpLimbs y) {
  size_t x_trailing_zeros = mpn_scan1(x.data, 0);
  size_t y_trailing_zeros = mpn_scan1(y.data, 0);
  x = rp_shift_limbs_right(cap, x, x_trailing_zeros);
  y = rp_shift_limbs_right(cap, y, y_trailing_zeros);
  if (rp_compare_magnitudes(x, y) < 0)
    rp_swap_limbs(&x, &y);
  RpLimbs odd_gcd = rp_new_limbs(cap, y.count, false);
  rp_check_gmp_memory(cap, (size_t)(x.count + y.count));
  odd_gcd.count = mpn_gcd(odd_gcd.data, x.data, x.count, y.data, y.count);
  return rp_shift_limbs_left(cap, odd_gcd, rp_min(x_trailing_zeros, y_trailing_zeros));
}

RpWord rp_big_gcd(RpCap *cap, RpWord a, RpWord b) {
  RpLimbs x = rp_get_limbs(a);
  RpLimbs y = rp_get_limbs(b);
  if (x.count < y.count)
    rp_swap_limbs(&x, &y);
  if (y.count == 1)
    return rp_new_single_limb_big(cap, false, mpn_gcd_1(x.data, x.count, y.data[0]));
  x.negative = false;
  return rp_finish_big(y.count ? compute_multi_limb_gcd(cap, x, y) : rp_copy_limbs(cap, x));
}

RpWord rp_big_sqrt(RpCap *cap, RpWord a) {
  RpLimbs x = rp_get_limbs(a);
  RpLimbs root = rp_new_limbs(cap, (x.count + 1) / 2, false);
  rp_check_gmp_memory(cap, (size_t)x.count);
  if (x.count)
    mpn_sqrtrem(root.data, nullptr, x.data, x.count);
  return rp_finish_big(root);
}

// Uses mpz_powm, because the only public mpn equivalent is the slow, constant-time one for odd
// moduli.
RpWord rp_big_power_mod(RpCap *cap, RpWord a, RpWord b, RpWord c) {
  RpLimbs power = rp_new_limbs(cap, rp_get_limbs(c).count, false);
  rp_check_gmp_memory(cap, (size_t)(rp_get_limbs(a).count + POWER_TABLE_WEIGHT * power.count));
  mpz_t base, exponent, modulus, result;
  mpz_init(result);
  mpz_powm(result, make_mpz_view(base, a), make_mpz_view(exponent, b), make_mpz_view(modulus, c));
  return move_mpz_result(power, result);
}

const char *rp_guard_big_divisor(RpWord dividend, RpWord divisor) {
  return rp_guard_bigs(dividend, divisor) ?: rp_guard_divisor(0, rp_prim_big_sign(divisor));
}

const char *rp_guard_big_power_mod(RpWord base, RpWord exponent, RpWord modulus) {
  return rp_guard_big_divisor(base, modulus) ?: rp_guard_big_natural(exponent);
}

#define DEFINE_DIVISION(name, round_down)                                                          \
  void rp_prim_big_##name(RpCap *cap, RpWord **hp, RpWord a, RpWord b, RpWord *quotient,           \
                          RpWord *remainder) {                                                     \
    RpDivision division = RP_WITH_SAVED_HP(rp_big_divide(cap, a, b, round_down));                  \
    *quotient = division.quotient;                                                                 \
    *remainder = division.remainder;                                                               \
  }

DEFINE_DIVISION(quot_rem, false)
DEFINE_DIVISION(div_mod, true)
