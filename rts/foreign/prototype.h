// The types of C functions, from text such as "(addr, uint64, ..., double) -> int32".
#pragma once

#include <ffi.h>

#include "reprise/foreign/foreign.h"
#include "reprise/object/object.h"
#include "rts/foreign/state.h"

// A prototype lives as long as its runtime, because frames may point to its representations.
typedef struct RpPrototype {
  struct RpPrototype *next; // with the same hash
  const char *text;
  ffi_cif interface;
  bool variadic;
  RpCallShape shape; // of a callback
  ffi_type *parameters[];
} RpPrototype;

// Returns NULL if `text` is not a valid prototype. The result is cached by text.
RpPrototype *rp_get_prototype(RpCap *cap, const char *text);

// Converts the C value at `value` to its representation as a word.
RP_INLINE RpWord rp_load_c_value(const ffi_type *type, const void *value) {
  switch (type->type) {
  case FFI_TYPE_VOID:
    return 0;
  case FFI_TYPE_SINT8:
    return (RpWord)(RpInt)(*(const int8_t *)value);
  case FFI_TYPE_SINT16:
    return (RpWord)(*(const int16_t *)value);
  case FFI_TYPE_SINT32:
    return (RpWord)(*(const int32_t *)value);
  case FFI_TYPE_UINT8:
    return *(const uint8_t *)value;
  case FFI_TYPE_UINT16:
    return *(const uint16_t *)value;
  case FFI_TYPE_UINT32:
  case FFI_TYPE_FLOAT:
    return *(const uint32_t *)value;
  default:
    return *(const RpWord *)value;
  }
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "a word has the same address as the narrower C value in it");
