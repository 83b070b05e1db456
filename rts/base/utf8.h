// UTF-8, for the STG library.
//
// Arguments and file names need not be valid UTF-8, and must survive a round trip. As in GHC, a
// byte that belongs to no valid sequence decodes to the lone surrogate U+DC00 + byte.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { RP_UTF8_MAX_SIZE = 4 };

// Returns the length of the sequence that starts with `lead`, or 1 if `lead` starts no sequence.
size_t rp_utf8_get_sequence_size(uint8_t lead);

static inline bool rp_utf8_is_continuation_byte(uint8_t byte) {
  return (byte & 0xc0) == 0x80;
}

// Decodes the first character of `bytes`. `size` must be at least 1.
uint64_t rp_utf8_decode(const uint8_t *bytes, size_t size);

// Returns the length in bytes of the encoding of `character`.
size_t rp_utf8_get_encoded_size(uint64_t character);

// Returns the number of bytes written. An invalid code point is encoded as U+FFFD.
size_t rp_utf8_encode(uint8_t *bytes, uint64_t character);
