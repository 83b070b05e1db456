#include "reprise/primops/floating.h"

double rp_prim_word_to_double(RpWord a) {
  return (double)a;
}

float rp_prim_word_to_float(RpWord a) {
  return (float)a;
}

// An out-of-range conversion is undefined in C. This function returns the result of x86-64.
RpWord rp_prim_double_to_word(double a) {
  if (a >= 0x1p63 && a < 0x1p64)
    return (RpWord)a;
  return (RpWord)(__builtin_fabs(a) < 0x1p63 ? (RpInt)a : INT64_MIN);
}

RpWord rp_prim_float_to_word(float a) {
  return rp_prim_double_to_word(a);
}

// As in GHC, a subnormal significand is shifted up to full width, and infinities and NaNs decode
// as if their exponent were an ordinary one.
static void decode_ieee(RpWord bits, int exponent_width, int fraction_width, RpWord *significand,
                        RpWord *exponent) {
  RpWord hidden_bit = (RpWord)1 << fraction_width;
  RpWord magnitude = bits & (hidden_bit - 1);
  int biased = (int)(bits >> fraction_width) & ((1 << exponent_width) - 1);
  if (biased != 0) {
    magnitude |= hidden_bit;
  } else if (magnitude != 0) {
    int shift = __builtin_clzll(magnitude) - __builtin_clzll(hidden_bit);
    magnitude <<= shift;
    biased = 1 - shift;
  }
  int bias = (1 << (exponent_width - 1)) - 1;
  *significand = bits >> (exponent_width + fraction_width) ? -magnitude : magnitude;
  *exponent = magnitude == 0 ? 0 : (RpWord)((RpInt)biased - bias - fraction_width);
}

void rp_prim_double_decode(double a, RpWord *significand, RpWord *exponent) {
  decode_ieee(rp_pack_double(a), 11, 52, significand, exponent);
}

void rp_prim_float_decode(float a, RpWord *significand, RpWord *exponent) {
  decode_ieee(rp_pack_float(a), 8, 23, significand, exponent);
}

void rp_prim_double_decode_halves(double a, RpWord *sign, RpWord *high, RpWord *low,
                                  RpWord *exponent) {
  RpWord magnitude;
  rp_prim_double_decode(__builtin_fabs(a), &magnitude, exponent);
  *sign = __builtin_signbit(a) ? (RpWord)-1 : 1;
  *high = magnitude >> 32;
  *low = (uint32_t)magnitude;
}
