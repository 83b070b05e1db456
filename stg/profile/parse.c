// Parses and validates a JSON profile from untrusted input.
#include <string.h>

#include "stg/profile/values.h"
#include "stg/util/byte_order_mark.h"
#include "stg/util/error.h"

static bool check_counts(const json_t *object, const char *name, GError **error) {
  const char *const keys[] = {"captures", "resumes", "words_copied", "chunks_relinked"};
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    if (!json_is_integer(json_object_get(object, keys[i])) ||
        rp_json_get_integer(object, keys[i]) < 0)
      return rp_set_error(error, "%s.%s is not a count", name, keys[i]);
  return true;
}

static bool check_site(const json_t *site, size_t index, GError **error) {
  g_autofree char *name = g_strdup_printf("sites[%zu]", index);
  if (!json_is_string(json_object_get(site, "location")))
    return rp_set_error(error, "%s.location is not a string", name);
  return check_counts(site, name, error);
}

static bool check_profile(const json_t *profile, GError **error) {
  if (!g_str_equal(rp_json_get_string(profile, "format"), RP_PROFILE_FORMAT))
    return rp_set_error(error, "it is not a profile from `reprise profile --json`");
  json_int_t version = rp_json_get_integer(profile, "version");
  if (version < RP_OLDEST_PROFILE_VERSION || version > RP_PROFILE_VERSION)
    return rp_set_error(
        error, "its version is %" JSON_INTEGER_FORMAT ", and this command reads versions %d to %d",
        version, RP_OLDEST_PROFILE_VERSION, RP_PROFILE_VERSION);
  const json_t *sites = json_object_get(profile, "sites");
  if (!json_is_array(sites))
    return rp_set_error(error, "sites is not an array");
  for (size_t i = 0; i < json_array_size(sites); i++)
    if (!check_site(json_array_get(sites, i), i, error))
      return false;
  return check_counts(json_object_get(profile, "totals"), "totals", error);
}

json_t *rp_profile_parse(const char *bytes, size_t length, GError **error) {
  size_t mark_bytes = rp_measure_byte_order_mark(bytes, length);
  json_error_t json_error;
  json_t *profile =
      json_loadb(length ? bytes + mark_bytes : "", length - mark_bytes, 0, &json_error);
  if (!profile) {
    g_autoptr(RpArena) arena = rp_arena_new();
    g_autofree char *text = g_utf8_make_valid(json_error.text, -1);
    rp_set_error(error, "it is not JSON: line %d, column %d: %s", json_error.line,
                 json_error.column, rp_sanitise_text(arena, text));
  } else if (!check_profile(profile, error)) {
    json_decref(g_steal_pointer(&profile));
  }
  return profile;
}
