// The UTF-8 byte order mark, which some editors write at the start of a file.
#pragma once

#include <string.h>

// Returns the length of the byte order mark at the start of `text`, or 0 if there is none.
static inline size_t rp_measure_byte_order_mark(const char *text, size_t length) {
  static const char mark[] = {'\xef', '\xbb', '\xbf'};
  return length >= sizeof mark && memcmp(text, mark, sizeof mark) == 0 ? sizeof mark : 0;
}
