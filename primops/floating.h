// The primops on floats and doubles that are not lowered to instructions.
#pragma once

#include "reprise/base/code.h"

RpWord rp_prim_double_to_word(double a);
RpWord rp_prim_float_to_word(float a);
void rp_prim_double_decode(double a, RpWord *significand, RpWord *exponent);
void rp_prim_float_decode(float a, RpWord *significand, RpWord *exponent);
void rp_prim_double_decode_halves(double a, RpWord *sign, RpWord *high, RpWord *low,
                                  RpWord *exponent);
