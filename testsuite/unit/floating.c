// Decoding, conversion to words and decimal text, on every power of two with its neighbours and
// on random bit patterns.
#include <glib.h>
#include <gmp.h>
#include <math.h>
#include <stdlib.h>

#include "primops/floating.h"
#include "rts/base/decimal.h"
#include "testsuite/unit/tap.h"

static bool is_decoding(double value, RpWord significand, RpWord exponent, int width) {
  if (value == 0)
    return significand == 0 && exponent == 0;
  return !isfinite(value) || (llabs((RpInt)significand) >> (width - 1) == 1 &&
                              ldexp((double)(RpInt)significand, (int)exponent) == value);
}

static bool is_decoded_correctly(double value) {
  RpWord double_parts[2];
  RpWord single[2];
  RpWord halves[4];
  rp_prim_double_decode(value, &double_parts[0], &double_parts[1]);
  rp_prim_float_decode((float)value, &single[0], &single[1]);
  rp_prim_double_decode_halves(value, &halves[0], &halves[1], &halves[2], &halves[3]);
  return is_decoding(value, double_parts[0], double_parts[1], 53) &&
         is_decoding((float)value, single[0], single[1], 24) &&
         is_decoding(value, halves[0] * (halves[1] << 32 | halves[2]), halves[3], 53);
}

static bool is_truncation(double value, RpWord word) {
  RpWord out_of_range = (RpWord)INT64_MIN;
  if (!isfinite(value))
    return word == out_of_range;
  mpz_t exact;
  mpz_init_set_d(exact, value);
  RpWord expected = mpz_fits_ulong_p(exact)   ? mpz_get_ui(exact)
                    : mpz_fits_slong_p(exact) ? (RpWord)mpz_get_si(exact)
                                              : out_of_range;
  mpz_clear(exact);
  return word == expected;
}

static bool is_truncated_correctly(double value) {
  float single = (float)value;
  return is_truncation(value, rp_prim_double_to_word(value)) &&
         is_truncation(single, rp_prim_float_to_word(single));
}

static bool is_round_trip_exact(double value) {
  char text[RP_DECIMAL_SIZE];
  char single[RP_DECIMAL_SIZE];
  rp_decimal_format(text, value, false);
  rp_decimal_format(single, (float)value, true);
  return isnan(value) ||
         (strtod(text, nullptr) == value && strtof(single, nullptr) == (float)value);
}

static void check_property(const char *name, bool property(double)) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int exponent = -1075; exponent <= 1024; exponent++) {
    double power = ldexp(1, exponent);
    RpWord high = g_rand_int(random);
    double values[] = {power,
                       nextafter(power, 0),
                       nextafter(power, INFINITY),
                       rp_unpack_double(high << 32 | g_rand_int(random)),
                       ldexp(g_rand_double(random), exponent % 70),
                       NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
      if (!property(values[i]) || !property(-values[i])) {
        TAP_OK(false, "%s: %a", name, values[i]);
        return;
      }
  }
  TAP_OK(true, "%s", name);
}

static void check_text(double value, bool single, const char *expected) {
  char text[RP_DECIMAL_SIZE];
  rp_decimal_format(text, value, single);
  TAP_EQUAL_TEXT(text, expected, "the shortest decimal form of %a is %s", value, expected);
}

int main(void) {
  check_property("a decoded significand and exponent reproduce the value", is_decoded_correctly);
  check_property("conversion to a word truncates towards zero", is_truncated_correctly);
  check_property("decimal text parses to the original value", is_round_trip_exact);
  check_text(0x1p-44, false, "5.684341886080802e-14");
  check_text(-2.2250738585072014e-308, false, "-2.2250738585072014e-308");
  check_text(1.7976931348623157e308, false, "1.7976931348623157e308");
  check_text(9999999.0, false, "9999999.0");
  check_text(1e6, false, "1000000.0");
  check_text(1e7, false, "1.0e7");
  check_text(0.099, false, "9.9e-2");
  check_text(0.3F, true, "0.3");
  return tap_done();
}
