// Copying short sequences of words.
#pragma once

#include "reprise/base/code.h"

// For a small `count`. The ranges may overlap if `to` is below `from`. The empty asm statement
// prevents the compiler from vectorising the loop or calling memcpy.
RP_INLINE void rp_copy_words(RpWord *to, const RpWord *from, size_t count) {
  for (size_t i = 0; i < count; i++) {
    to[i] = from[i];
    __asm__("" : "+r"(i));
  }
}

// Frames are copied in blocks, with word-sized loads: a wider load would defeat store forwarding
// from the stores that have just written the frames.
enum { RP_COPY_BLOCK_WORDS = 4 };

RP_INLINE void rp_copy_block(RpWord *to, const volatile RpWord *from) {
  to[0] = from[0];
  to[1] = from[1];
  to[2] = from[2];
  to[3] = from[3];
}
