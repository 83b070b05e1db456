#include "stg/profile/resource_tables.h"

#include "stg/profile/grid.h"

enum { MAX_FUNCTIONS = 15, MAX_BANDS = 8, MAX_STRUCTURES = 5 };

static double sum_member(const json_t *list, const char *key) {
  double total = 0;
  for (size_t i = 0; i < json_array_size(list); i++)
    total += rp_json_get_number(json_array_get(list, i), key);
  return total;
}

// Ranks by the sum of the two shares, so that a function that only allocates is listed too.
static json_t *rank_functions(RpArena *arena, const json_t *functions, double nanoseconds,
                              double bytes) {
  const double precision = 1e9;
  json_auto_t *ranked = json_object();
  for (size_t i = 0; i < json_array_size(functions); i++) {
    json_t *function = json_copy(json_array_get(functions, i));
    double share = rp_json_get_number(function, "self_nanoseconds") / MAX(nanoseconds, 1) +
                   rp_json_get_number(function, "self_bytes") / MAX(bytes, 1);
    rp_json_add_integer(function, "rank", (json_int_t)(share * precision));
    json_object_set_new(ranked, rp_format_count(arena, (json_int_t)i), function);
  }
  return rp_json_sort_descending(ranked, "rank");
}

static const char *format_share(RpArena *arena, const json_t *entry, const char *key,
                                double total) {
  return total > 0 ? rp_format_percentage(arena, rp_json_get_number(entry, key), total) : "-";
}

void rp_print_functions(RpArena *arena, GString *out, const json_t *profile) {
  const json_t *functions = json_object_get(profile, "functions");
  if (!json_array_size(functions))
    return;
  double nanoseconds = sum_member(functions, "self_nanoseconds");
  double bytes = sum_member(functions, "self_bytes");
  json_auto_t *ranked = rank_functions(arena, functions, nanoseconds, bytes);
  g_string_append(out, "\nFunctions, by time and allocation (sampled)\n");
  RpGrid *grid = rp_grid_new();
  RP_GRID_ADD_ROW(grid, "time", "", "allocation", "", "");
  RP_GRID_ADD_ROW(grid, "self", "total", "self", "total", "function");
  for (size_t i = 0; i < MIN(json_array_size(ranked), MAX_FUNCTIONS); i++) {
    const json_t *function = json_array_get(ranked, i);
    RP_GRID_ADD_ROW(grid, format_share(arena, function, "self_nanoseconds", nanoseconds),
                    format_share(arena, function, "nanoseconds", nanoseconds),
                    format_share(arena, function, "self_bytes", bytes),
                    format_share(arena, function, "bytes", bytes),
                    rp_format_function_title(arena, function));
  }
  rp_grid_print_and_free(grid, out);
  rp_print_omitted_count(out, ranked, MAX_FUNCTIONS);
}

static void add_sized_row(RpArena *arena, RpGrid *grid, const json_t *heap, const json_t *entry,
                          const char *label) {
  RP_GRID_ADD_ROW(grid, rp_format_count(arena, rp_json_get_integer(entry, "bytes")),
                  format_share(arena, entry, "bytes", rp_json_get_number(heap, "live_bytes")),
                  label);
}

static void print_bands(RpArena *arena, GString *out, const json_t *heap, const char *key,
                        const char *title) {
  const json_t *bands = json_object_get(heap, key);
  g_string_append_printf(out, "\nLive bytes, by %s\n", title);
  RpGrid *grid = rp_grid_new();
  for (size_t i = 0; i < MIN(json_array_size(bands), MAX_BANDS); i++) {
    const json_t *band = json_array_get(bands, i);
    add_sized_row(arena, grid, heap, band,
                  rp_sanitise_text(arena, rp_json_get_string(band, "name")));
  }
  rp_grid_print_and_free(grid, out);
  rp_print_omitted_count(out, bands, MAX_BANDS);
}

static const char *format_step(RpArena *arena, const json_t *step, bool is_root) {
  g_autoptr(GString) text = g_string_new(is_root ? "" : "-> ");
  g_string_append(text, rp_json_get_string(step, "name"));
  if (*rp_json_get_string(step, "location"))
    g_string_append_printf(text, " at %s", rp_json_get_string(step, "location"));
  if (rp_json_get_integer(step, "objects") > 1)
    g_string_append_printf(text, " (%s of them)",
                           rp_format_count(arena, rp_json_get_integer(step, "objects")));
  if (*rp_json_get_string(step, "variable"))
    g_string_append_printf(text, ", variable %s", rp_json_get_string(step, "variable"));
  return rp_sanitise_text(arena, text->str);
}

static void print_structures(RpArena *arena, GString *out, const json_t *heap) {
  const json_t *structures = json_object_get(heap, "structures");
  g_string_append(out, "\nThe largest structures, and the paths that retain them\n");
  RpGrid *grid = rp_grid_new();
  for (size_t i = 0; i < MIN(json_array_size(structures), MAX_STRUCTURES); i++) {
    const json_t *structure = json_array_get(structures, i);
    const json_t *path = json_object_get(structure, "path");
    add_sized_row(arena, grid, heap, structure, format_step(arena, json_array_get(path, 0), true));
    for (size_t j = 1; j < json_array_size(path); j++)
      RP_GRID_ADD_ROW(grid, "", "", format_step(arena, json_array_get(path, j), false));
  }
  rp_grid_print_and_free(grid, out);
  rp_print_omitted_count(out, structures, MAX_STRUCTURES);
}

void rp_print_heap(RpArena *arena, GString *out, const json_t *profile) {
  const json_t *heap = json_object_get(profile, "heap");
  if (!heap)
    return;
  g_string_append_printf(
      out, "\nHeap: %s live %s\n",
      rp_format_counted_noun(arena, rp_json_get_integer(heap, "live_bytes"), "byte"),
      json_is_true(json_object_get(heap, "overflowed")) ? "at the heap overflow"
                                                        : "at the largest census");
  print_bands(arena, out, heap, "by_type", "closure type");
  print_bands(arena, out, heap, "by_function", "allocating function (sampled)");
  print_structures(arena, out, heap);
}
