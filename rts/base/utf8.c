#include "rts/base/utf8.h"

enum { ESCAPE = 0xdc00, REPLACEMENT = 0xfffd, MAX_CODE_POINT = 0x10ffff };

static bool is_scalar_value(uint64_t code) {
  return code < 0xd800 || (code > 0xdfff && code <= MAX_CODE_POINT);
}

static bool is_escaped_byte(uint64_t code) {
  return code >= ESCAPE + 0x80 && code <= ESCAPE + 0xff;
}

size_t rp_utf8_get_sequence_size(uint8_t lead) {
  if (lead < 0xc2 || lead > 0xf4)
    return 1;
  if (lead < 0xe0)
    return 2;
  return lead < 0xf0 ? 3 : 4;
}

size_t rp_utf8_get_encoded_size(uint64_t character) {
  if (character < 0x80 || is_escaped_byte(character))
    return 1;
  if (character < 0x800)
    return 2;
  return character < 0x10000 || character > MAX_CODE_POINT ? 3 : 4;
}

uint64_t rp_utf8_decode(const uint8_t *bytes, size_t size) {
  if (bytes[0] < 0x80)
    return bytes[0];
  uint64_t escaped = ESCAPE + bytes[0];
  size_t sequence_size = rp_utf8_get_sequence_size(bytes[0]);
  if (sequence_size == 1 || sequence_size > size)
    return escaped;
  uint64_t code = bytes[0] & (0x7fU >> sequence_size);
  for (size_t i = 1; i < sequence_size; i++) {
    if (!rp_utf8_is_continuation_byte(bytes[i]))
      return escaped;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  return is_scalar_value(code) && rp_utf8_get_encoded_size(code) == sequence_size ? code : escaped;
}

size_t rp_utf8_encode(uint8_t *bytes, uint64_t character) {
  size_t size = rp_utf8_get_encoded_size(character);
  if (size == 1) {
    bytes[0] = (uint8_t)character;
    return 1;
  }
  uint64_t code = is_scalar_value(character) ? character : REPLACEMENT;
  for (size_t i = size - 1; i > 0; i--, code >>= 6)
    bytes[i] = 0x80 | (code & 0x3f);
  bytes[0] = (uint8_t)(0xff00U >> size | code);
  return size;
}
