// The primops on integers that are not lowered to instructions.
#pragma once

#include "reprise/base/word.h"

const char *rp_guard_divisor(RpWord dividend, RpWord divisor);
const char *rp_guard_wide_divisor(RpWord high, RpWord low, RpWord divisor);
void rp_prim_word_quot_rem_wide(RpWord high, RpWord low, RpWord divisor, RpWord *quotient,
                                RpWord *remainder);

#define RP_DECLARE_BIT_PRIMOPS(n)                                                                  \
  RpWord rp_prim_reverse_bits##n(RpWord bits);                                                     \
  RpWord rp_prim_deposit_bits##n(RpWord bits, RpWord mask);                                        \
  RpWord rp_prim_extract_bits##n(RpWord bits, RpWord mask)

RP_DECLARE_BIT_PRIMOPS(8);
RP_DECLARE_BIT_PRIMOPS(16);
RP_DECLARE_BIT_PRIMOPS(32);
RP_DECLARE_BIT_PRIMOPS(64);
