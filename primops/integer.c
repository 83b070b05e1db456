#include "reprise/primops/integer.h"

#include <stddef.h>

#include "reprise/primops/guard.h"

const char *rp_guard_divisor([[maybe_unused]] RpWord dividend, RpWord divisor) {
  return divisor == 0 ? "division by zero" : nullptr;
}

const char *rp_guard_wide_divisor(RpWord high, RpWord low, RpWord divisor) {
  if (divisor != 0 && high >= divisor)
    return rp_format_guard_error("the quotient does not fit in a word: the high word %" PRIu64
                                 " is not below the divisor %" PRIu64,
                                 high, divisor);
  return rp_guard_divisor(low, divisor);
}

void rp_prim_word_quot_rem_wide(RpWord high, RpWord low, RpWord divisor, RpWord *quotient,
                                RpWord *remainder) {
  *quotient = (RpWord)(((unsigned __int128)high << 64 | low) / divisor);
  *remainder = low - *quotient * divisor;
}

static RpWord reverse_bits(RpWord bits) {
  bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
  return __builtin_bswap64(bits);
}

static RpWord deposit_bits(RpWord bits, RpWord mask) {
  RpWord result = 0;
  for (; mask != 0; mask &= mask - 1, bits >>= 1)
    result |= bits & 1 ? mask & -mask : 0;
  return result;
}

static RpWord extract_bits(RpWord bits, RpWord mask) {
  RpWord result = 0;
  for (RpWord next = 1; mask != 0; mask &= mask - 1, next <<= 1)
    result |= bits & mask & -mask ? next : 0;
  return result;
}

// These primops use only the low `n` bits of their operands.
#define DEFINE_BIT_PRIMOPS(n)                                                                      \
  RpWord rp_prim_reverse_bits##n(RpWord bits) {                                                    \
    return reverse_bits(bits) >> (64 - (n));                                                       \
  }                                                                                                \
  RpWord rp_prim_deposit_bits##n(RpWord bits, RpWord mask) {                                       \
    return deposit_bits(bits, (uint##n##_t)mask);                                                  \
  }                                                                                                \
  RpWord rp_prim_extract_bits##n(RpWord bits, RpWord mask) {                                       \
    return extract_bits(bits, (uint##n##_t)mask);                                                  \
  }

DEFINE_BIT_PRIMOPS(8)
DEFINE_BIT_PRIMOPS(16)
DEFINE_BIT_PRIMOPS(32)
DEFINE_BIT_PRIMOPS(64)
