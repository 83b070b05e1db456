#include "stg/profile/values.h"

#include <string.h>

#include "stg/util/order.h"

json_t *rp_json_make_string(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string(valid);
}

json_t *rp_json_get_or_insert(json_t *object, const char *key, json_t *initial) {
  if (json_object_get(object, key))
    json_decref(initial);
  else
    json_object_set_new(object, key, initial);
  return json_object_get(object, key);
}

static int compare_by_key(const void *a, const void *b, void *key) {
  return rp_compare_integers(rp_json_get_integer(*(json_t *const *)b, key),
                             rp_json_get_integer(*(json_t *const *)a, key));
}

json_t *rp_json_sort_descending(json_t *object, const char *key) {
  g_autoptr(GPtrArray) members = g_ptr_array_new();
  for (void *iterator = json_object_iter(object); iterator;
       iterator = json_object_iter_next(object, iterator))
    g_ptr_array_add(members, json_object_iter_value(iterator));
  g_ptr_array_sort_with_data(members, compare_by_key, (void *)key);
  json_t *sorted = json_array();
  for (unsigned i = 0; i < members->len; i++)
    json_array_append(sorted, members->pdata[i]);
  return sorted;
}

const char *rp_format_count(RpArena *arena, json_int_t count) {
  g_autoptr(GString) text = g_string_new(nullptr);
  g_string_printf(text, "%" JSON_INTEGER_FORMAT, count);
  for (gssize index = (gssize)text->len - 3; index > (count < 0); index -= 3)
    g_string_insert_c(text, index, ',');
  return rp_arena_printf(arena, "%s", text->str);
}

const char *rp_format_counted_noun(RpArena *arena, json_int_t count, const char *noun) {
  return rp_arena_printf(arena, "%s %s%s", rp_format_count(arena, count), noun,
                         count == 1 ? "" : "s");
}

const char *rp_format_percentage(RpArena *arena, double part, double total) {
  return rp_arena_printf(arena, "%.1f%%", total > 0 ? 100 * part / total : 0);
}

const char *rp_sanitise_text(RpArena *arena, const char *text) {
  g_autoptr(GString) sanitised = g_string_new(nullptr);
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar character = g_utf8_get_char(text);
    if (g_unichar_iscntrl(character))
      character = g_unichar_isspace(character) ? ' ' : '?';
    g_string_append_unichar(sanitised, character);
  }
  return rp_arena_printf(arena, "%s", sanitised->str);
}

const char *rp_format_site_title(RpArena *arena, const json_t *site) {
  const char *operation = rp_json_get_string(site, "operation");
  const char *function = rp_json_get_string(site, "function");
  g_autoptr(GString) title = g_string_new(rp_json_get_string(site, "location"));
  g_string_append_printf(title, "%s%s%s%s", *operation ? " " : "", operation,
                         *function ? " in " : "", function);
  const json_t *callers = json_object_get(site, "callers");
  for (size_t i = 0; i < json_array_size(callers); i++) {
    const json_t *caller = json_array_get(callers, i);
    g_string_append_printf(title, ", from %s", rp_json_get_string(caller, "function"));
    if (i == 0)
      g_string_append_printf(title, " (%s)", rp_json_get_string(caller, "location"));
  }
  return rp_sanitise_text(arena, title->str);
}

const char *rp_format_function_title(RpArena *arena, const json_t *entry) {
  const char *file = rp_json_get_string(entry, "file");
  return rp_sanitise_text(arena,
                          rp_arena_printf(arena, "%s%s%s", rp_json_get_string(entry, "function"),
                                          *file ? " in " : "", file));
}

void rp_print_omitted_count(GString *out, const json_t *list, size_t printed_count) {
  if (json_array_size(list) > printed_count)
    g_string_append_printf(out, "  and %zu more, which --json has\n",
                           json_array_size(list) - printed_count);
}
