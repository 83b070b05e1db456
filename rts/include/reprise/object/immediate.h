// Boxed integers and characters that take no memory.
//
// Note [Immediates]
// ~~~~~~~~~~~~~~~~~
// No address has its top bit set, so a word with that bit set can encode a value. It represents one
// of the constructors in RP_BOXES with a field that fits in 55 bits, and has that constructor's
// tag.
//
//   │ 1 │ field: 55 bits, signed │ static: 1 bit │ box: 4 bits │ tag: 001 │
//
// The static bit is set in the program's constants, which never die as weak keys:
// Note [Weak pointers].
//
// The same constructor may also be a heap object, and must be one if its field needs more bits.
// Both forms use the runtime's info table, so only code that reads the field distinguishes them.
// The collector treats an immediate as outside the heap, like a static object.
#pragma once

#include <stdckdint.h>

#include "reprise/base/code.h"

// each(type, its first constructor, the fields of each constructor followed by `;`). A type with a
// matching declaration, in any module, is this type.
// clang-format off
#define RP_BOXES(each) \
  each(Int, "I#", "w;") \
  each(Char, "C#", "w;") \
  each(Word, "W#", "w;") \
  each(Int8, "I8#", "w;") \
  each(Int16, "I16#", "w;") \
  each(Int32, "I32#", "w;") \
  each(Int64, "I64#", "w;") \
  each(Word8, "W8#", "w;") \
  each(Word16, "W16#", "w;") \
  each(Word32, "W32#", "w;") \
  each(Word64, "W64#", "w;") \
  each(Natural, "NS", "w;e;") \
  each(Integer, "IS", "w;e;e;") \
  each(Integer, "Small", "w;ep;")
// clang-format on

enum { RP_BOX_COUNT = 16, RP_BOX_TAG = 1, RP_BOX_SHIFT = 3 };
enum { RP_STATIC_IMMEDIATE = 1 << 7, RP_IMMEDIATE_SHIFT = 9 };

RP_INLINE bool rp_is_immediate(RpWord pointer) {
  return (RpInt)pointer < 0;
}

// Returns false if `field` does not fit in 55 bits.
RP_INLINE bool rp_make_immediate(unsigned box, RpWord field, RpWord *immediate) {
  RpInt shifted;
  if (ckd_mul(&shifted, (RpInt)field, 1 << RP_IMMEDIATE_SHIFT))
    return false;
  // One rotation positions both the field and the top bit.
  RpWord word = (RpWord)shifted + ((box << RP_BOX_SHIFT | RP_BOX_TAG) << 1 | 1);
  __asm__("" : "+r"(word));
  *immediate = word >> 1 | word << 63;
  return true;
}

RP_INLINE unsigned rp_get_immediate_box(RpWord immediate) {
  return immediate >> RP_BOX_SHIFT & (RP_BOX_COUNT - 1);
}

RP_INLINE RpWord rp_get_immediate_field(RpWord immediate) {
  return (RpWord)((RpInt)(immediate << 1) >> RP_IMMEDIATE_SHIFT);
}
