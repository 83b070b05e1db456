// The runtime's UTF-8 encoder and decoder, compared with GLib's.
#include <glib.h>

#include "rts/base/utf8.h"
#include "testsuite/unit/tap.h"

static bool do_all_characters_match_glib(void) {
  for (gunichar c = 0; c <= 0x10ffff; c++) {
    if (!g_unichar_validate(c))
      continue;
    char expected[6];
    uint8_t actual[RP_UTF8_MAX_SIZE];
    size_t size = rp_utf8_encode(actual, c);
    if (size != (size_t)g_unichar_to_utf8(c, expected) || memcmp(actual, expected, size) != 0 ||
        rp_utf8_decode(actual, size) != c)
      return false;
  }
  return true;
}

static bool is_round_trip_exact(const uint8_t *bytes, size_t size) {
  uint64_t c = rp_utf8_decode(bytes, size);
  uint8_t encoded[RP_UTF8_MAX_SIZE];
  size_t encoded_size = rp_utf8_encode(encoded, c);
  gunichar expected = g_utf8_get_char_validated((const char *)bytes, (gssize)size);
  return encoded_size <= size && memcmp(encoded, bytes, encoded_size) == 0 &&
         c == (g_unichar_validate(expected) ? expected : 0xdc00U + bytes[0]);
}

static bool are_all_round_trips_exact(void) {
  static const uint8_t tails[] = {0x7f, 0x80, 0xbf, 0xc0};
  for (unsigned start = 0x100; start <= 0xffff; start++)
    for (size_t i = 0; i < 16; i++) {
      uint8_t bytes[] = {(uint8_t)(start >> 8), (uint8_t)start, tails[i / 4], tails[i % 4]};
      for (size_t size = 1; size <= sizeof bytes; size++)
        if (!is_round_trip_exact(bytes, size))
          return false;
    }
  return true;
}

static bool is_replaced(uint64_t code) {
  uint8_t bytes[RP_UTF8_MAX_SIZE];
  return rp_utf8_encode(bytes, code) == 3 && rp_utf8_decode(bytes, 3) == 0xfffd;
}

int main(void) {
  TAP_OK(do_all_characters_match_glib(),
         "every character is encoded as in GLib, and decodes to itself");
  TAP_OK(are_all_round_trips_exact(), "malformed bytes survive a round trip");
  TAP_OK(is_replaced(0xd800) && is_replaced(0x110000) && is_replaced(UINT64_MAX),
         "an invalid code point is encoded as U+FFFD");
  return tap_done();
}
