// Parses the input as +RTS options, one to a line. Accepted options must be within valid ranges.
#include "rts/runtime/parse_options.h"

#include <glib.h>
#include <string.h>

#include "rts/stack/chunk.h"
#include "testsuite/fuzz/target.h"

static void check_chunk(size_t capacity_words) {
  g_assert_cmpuint(capacity_words, >, RP_UNDERFLOW_WORDS + RP_HEADROOM_WORDS);
  g_assert_cmpuint(capacity_words, <=, RP_MAX_CHUNK_BYTES / sizeof(RpWord));
}

static void check_options(const RpOptions *options) {
  g_assert_cmpuint(options->nursery_bytes, >, 0);
  g_assert_cmpuint(options->nursery_bytes % sizeof(RpWord), ==, 0);
  g_assert_cmpuint(options->nursery_bytes, <=, options->max_nursery_bytes);
  g_assert_cmpfloat(options->growth_factor, >=, 1);
  g_assert_cmpuint(options->slice_ns, >, 0);
  check_chunk(options->first_chunk_words);
  check_chunk(options->chunk_words);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *text = g_strndup((const char *)data, size);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  RpOptions options = rp_get_default_options();
  for (char **line = lines; *line; line++) {
    const char *error = rp_parse_option(&options, *line);
    if (error) {
      g_assert_cmpuint(strlen(error), >, 0);
      break;
    }
    check_options(&options);
  }
  return 0;
}
