#include "rts/base/decimal.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// significand × 10^exponent. It is parsed from text without a decimal point, because that character
// depends on the locale.
typedef struct Decimal {
  uint64_t significand;
  int exponent;
} Decimal;

static Decimal round_to_decimal(double magnitude, int digit_count) {
  char text[RP_DECIMAL_SIZE];
  (void)snprintf(text, sizeof text, "%.*e", digit_count - 1, magnitude);
  uint64_t significand = 0;
  const char *next = text;
  for (; *next != 'e'; next++)
    if (isdigit((unsigned char)*next))
      significand = significand * 10 + (uint64_t)(*next - '0');
  return (Decimal){significand, (int)strtol(next + 1, nullptr, 10) - (digit_count - 1)};
}

static bool round_trips(Decimal decimal, double magnitude, bool is_float) {
  char text[RP_DECIMAL_SIZE + 2];
  (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", decimal.significand, decimal.exponent);
  return (is_float ? strtof(text, nullptr) : strtod(text, nullptr)) == magnitude;
}

static Decimal find_shortest_decimal(double magnitude, bool is_float) {
  for (int digit_count = 1;; digit_count++) {
    Decimal decimal = round_to_decimal(magnitude, digit_count);
    if (digit_count == DBL_DECIMAL_DIG || round_trips(decimal, magnitude, is_float))
      return decimal;
    // The rounding interval above a power of two is twice as wide as the interval below, so the
    // next larger decimal may round-trip when the nearest does not.
    decimal.significand++;
    if (round_trips(decimal, magnitude, is_float))
      return decimal;
  }
}

static void format_digits(char *text, size_t size, Decimal decimal) {
  char digits[21];
  int count = snprintf(digits, sizeof digits, "%" PRIu64, decimal.significand);
  int point_position = count + decimal.exponent;
  if (point_position < 0 || point_position > 7)
    (void)snprintf(text, size, "%c.%.16se%d", digits[0], count > 1 ? digits + 1 : "0",
                   point_position - 1);
  else if (point_position == 0)
    (void)snprintf(text, size, "0.%s", digits);
  else if (point_position < count)
    (void)snprintf(text, size, "%.*s.%.16s", point_position, digits, digits + point_position);
  else
    (void)snprintf(text, size, "%s%.*s.0", digits, point_position - count, "000000");
}

void rp_decimal_format(char text[RP_DECIMAL_SIZE], double value, bool is_float) {
  if (signbit(value) && !isnan(value))
    *text++ = '-';
  if (isfinite(value))
    format_digits(text, RP_DECIMAL_SIZE - 1, find_shortest_decimal(fabs(value), is_float));
  else
    (void)snprintf(text, RP_DECIMAL_SIZE - 1, "%s", isnan(value) ? "NaN" : "Infinity");
}

// glibc has the C locale built in, so newlocale allocates nothing and cannot fail.
double rp_decimal_parse(const char *text, char **end) {
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  double value = strtod_l(text, end, c_locale);
  freelocale(c_locale);
  return value;
}
