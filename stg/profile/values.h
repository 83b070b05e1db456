// Helpers for accessing a profile's JSON and for formatting its values.
#pragma once

#include "stg/profile/profile.h"
#include "stg/util/arena.h"

// These getters return 0 or "" if `object` has no member `key`.
static inline json_int_t rp_json_get_integer(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static inline double rp_json_get_number(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

static inline const char *rp_json_get_string(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static inline void rp_json_add_integer(json_t *object, const char *key, json_int_t count) {
  json_object_set_new(object, key, json_integer(rp_json_get_integer(object, key) + count));
}

// Returns `text` as a JSON string, with invalid UTF-8 replaced.
json_t *rp_json_make_string(const char *text);
// Returns the member `key` of `object`, inserting `initial` if there is none. Takes ownership of
// `initial`.
json_t *rp_json_get_or_insert(json_t *object, const char *key, json_t *initial);
// Returns the values of `object` as an array, in descending order of their member `key`. The sort
// is stable.
json_t *rp_json_sort_descending(json_t *object, const char *key);

// Formats `count` as in 1,234,567.
const char *rp_format_count(RpArena *arena, json_int_t count);
// Formats `count` and `noun`, whose plural ends in s, as in "1 capture" or "1,024 captures".
const char *rp_format_counted_noun(RpArena *arena, json_int_t count, const char *noun);
// Formats `part` as a percentage of `total`, as in 12.5%.
const char *rp_format_percentage(RpArena *arena, double part, double total);
// Replaces the control characters in `text`, so that it is one line and safe to print on a
// terminal.
const char *rp_sanitise_text(RpArena *arena, const char *text);
// Formats the location, operation, function and callers of `site`.
const char *rp_format_site_title(RpArena *arena, const json_t *site);
// Formats the `function` and `file` of `entry`, as in "total in order.stg".
const char *rp_format_function_title(RpArena *arena, const json_t *entry);
// Appends a line that counts the items of `list` after the first `printed_count`, if there are any.
void rp_print_omitted_count(GString *out, const json_t *list, size_t printed_count);
