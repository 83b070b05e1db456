// The file formats: JSON, folded stacks and the HTML page.
#include <stdlib.h>
#include <string.h>

#include "stg/profile/values.h"

enum { REAL_PRECISION_DIGITS = 6 };

static GString *serialise_json(const json_t *profile, size_t flags) {
  char *text = json_dumps(profile, flags | JSON_REAL_PRECISION(REAL_PRECISION_DIGITS));
  GString *copy = g_string_new(text);
  free(text);
  return copy;
}

char *rp_profile_format_json(const json_t *profile) {
  return g_string_free(g_string_append_c(serialise_json(profile, JSON_INDENT(1)), '\n'), false);
}

// The folded format cannot escape `;`, so it is replaced by `:`.
static void append_folded_name(GString *out, RpArena *arena, const char *name, char separator) {
  g_autofree char *escaped = g_strdelimit(g_strdup(rp_sanitise_text(arena, name)), ";", ':');
  g_string_append_printf(out, "%s%c", escaped, separator);
}

// Appends a line for each of `stacks` whose member `key` is not 0. `leaf` is a last name, or NULL.
static void append_folded_stacks(GString *out, const json_t *stacks, const char *key,
                                 const char *leaf) {
  g_autoptr(RpArena) arena = rp_arena_new();
  for (size_t i = 0; i < json_array_size(stacks); i++) {
    json_int_t weight = rp_json_get_integer(json_array_get(stacks, i), key);
    const json_t *frames = json_object_get(json_array_get(stacks, i), "frames");
    if (!weight)
      continue;
    for (size_t j = 0; j < json_array_size(frames); j++)
      append_folded_name(out, arena, json_string_value(json_array_get(frames, j)),
                         leaf || j + 1 < json_array_size(frames) ? ';' : ' ');
    if (leaf)
      append_folded_name(out, arena, leaf, ' ');
    g_string_append_printf(out, "%" JSON_INTEGER_FORMAT "\n", weight);
  }
}

char *rp_profile_format_folded(const json_t *profile) {
  GString *out = g_string_new(nullptr);
  const json_t *sites = json_object_get(profile, "sites");
  for (size_t i = 0; i < json_array_size(sites); i++) {
    const json_t *site = json_array_get(sites, i);
    append_folded_stacks(out, json_object_get(site, "stacks"), "words",
                         rp_json_get_string(site, "location"));
  }
  return g_string_free(out, false);
}

static char *format_folded_stacks(const json_t *stacks, const char *key) {
  GString *out = g_string_new(nullptr);
  append_folded_stacks(out, stacks, key, nullptr);
  return g_string_free(out, false);
}

char *rp_profile_format_folded_time(const json_t *profile) {
  return format_folded_stacks(json_object_get(profile, "call_stacks"), "nanoseconds");
}

char *rp_profile_format_folded_allocation(const json_t *profile) {
  return format_folded_stacks(json_object_get(profile, "call_stacks"), "bytes");
}

char *rp_profile_format_folded_heap(const json_t *profile) {
  return format_folded_stacks(json_object_get(json_object_get(profile, "heap"), "stacks"), "bytes");
}

static const char page_template[] = {
#embed "page.html" suffix(, 0)
};
static const char page_style[] = {
#embed "page.css" suffix(, 0)
};
static const char page_script[] = {
#embed "page.js" suffix(, )
#embed "page_resources.js" suffix(, 0)
};

// Escapes every `<`, so that no name in the profile can close the enclosing script element.
static char *make_script_data(const json_t *profile) {
  g_autoptr(GString) data = serialise_json(profile, JSON_COMPACT);
  g_auto(GStrv) pieces = g_strsplit(data->str, "<", -1);
  return g_strjoinv("\\u003c", pieces);
}

char *rp_profile_format_html(const json_t *profile) {
  g_autofree char *data = make_script_data(profile);
  GString *page = g_string_new(page_template);
  g_string_replace(page, "@STYLE@", page_style, 1);
  g_string_replace(page, "@SCRIPT@", page_script, 1);
  g_string_replace(page, "@PROFILE@", data, 1); // last, because `data` may contain a placeholder
  return g_string_free(page, false);
}
