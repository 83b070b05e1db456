// Takes any bytes as a JSON profile, and compares what is accepted with itself and with the profile
// after a form feed, if there is one.
#include "stg/profile/profile.h"

#include <string.h>

#include "testsuite/fuzz/target.h"

static json_t *parse_profile(const uint8_t *start, const uint8_t *end) {
  g_autoptr(GError) error = nullptr;
  json_t *profile = rp_profile_parse((const char *)start, (size_t)(end - start), &error);
  g_assert_true(!profile != !error);
  return profile;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint8_t *separator = memchr(data, '\f', size);
  json_t *before = parse_profile(data, separator ? separator : data + size);
  json_t *after = separator ? parse_profile(separator + 1, data + size) : json_incref(before);
  if (before && after)
    g_free(rp_profile_format_comparison(before, after));
  json_decref(before);
  json_decref(after);
  return 0;
}
