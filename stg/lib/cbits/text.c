// The loops over UTF-8 that Data.Text calls. Each takes an array and the offsets of a range in it.
#include <string.h>

#include "../../../rts/base/utf8.h"

static constexpr uint64_t high_bits = 0x8080808080808080;

static uint64_t load_word(const uint8_t *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

// Counts the bytes of a word that are not 10xxxxxx. The multiplication adds up one bit per byte.
static size_t count_lead_bytes(uint64_t word) {
  return (((~word | word << 1) & high_bits) >> 7) * (high_bits >> 7) >> 56;
}

size_t rp_text_count_chars(const uint8_t *bytes, size_t offset, size_t end) {
  size_t count = 0;
  for (; end - offset >= sizeof(uint64_t); offset += sizeof(uint64_t))
    count += count_lead_bytes(load_word(bytes + offset));
  for (; offset < end; offset++)
    count += !rp_utf8_is_continuation_byte(bytes[offset]);
  return count;
}

// Returns the offset after `count` characters, or `end` if there are fewer.
size_t rp_text_skip_chars(const uint8_t *bytes, size_t offset, size_t end, int64_t count) {
  for (; count >= 8 && end - offset >= sizeof(uint64_t); offset += sizeof(uint64_t))
    count -= (int64_t)count_lead_bytes(load_word(bytes + offset));
  for (; offset < end; offset++)
    if (!rp_utf8_is_continuation_byte(bytes[offset]) && count-- <= 0)
      break;
  return offset;
}

// Returns the offset of the first match, or -1. The time of memmem is linear in the worst case.
int64_t rp_text_find(const uint8_t *bytes, size_t offset, size_t end, const uint8_t *needle,
                     size_t needle_offset, size_t needle_size) {
  const uint8_t *match = memmem(bytes + offset, end - offset, needle + needle_offset, needle_size);
  return match ? match - bytes : -1;
}

// Returns the offset of the first byte that is not part of a valid character, or `end`.
size_t rp_text_find_invalid(const uint8_t *bytes, size_t offset, size_t end) {
  while (offset < end) {
    if (bytes[offset] < 0x80) {
      bool is_ascii_word = end - offset >= 8 && !(load_word(bytes + offset) & high_bits);
      offset += is_ascii_word ? 8 : 1;
      continue;
    }
    size_t size = rp_utf8_get_encoded_size(rp_utf8_decode(bytes + offset, end - offset));
    if (size == 1)
      break;
    offset += size;
  }
  return offset;
}

void rp_text_reverse(uint8_t *target, const uint8_t *bytes, size_t offset, size_t end) {
  while (end > offset) {
    size_t start = end - 1;
    while (rp_utf8_is_continuation_byte(bytes[start]))
      start--;
    *target++ = bytes[start];
    for (size_t i = start + 1; i < end; i++)
      *target++ = bytes[i];
    end = start;
  }
}
