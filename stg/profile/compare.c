// Compares two profiles.
#include <stdlib.h>

#include "stg/profile/grid.h"
#include "stg/profile/values.h"
#include "stg/util/order.h"

// `before` or `after` is NULL if that profile does not have the site.
typedef struct Pair {
  const json_t *before;
  const json_t *after;
} Pair;

// Editing a program changes line numbers, so sites are matched on each of these sets of JSON
// members in turn, the most specific first.
static const char *const match_criteria[][3] = {
    {"location", "function", "source"},
    {"function", "source"},
    {"location"},
    {"function"},
};

// Returns NULL if `site` has none of the members in `match_criteria[criterion]`.
static const char *make_match_key(RpArena *arena, const json_t *site, size_t criterion) {
  const char *key = nullptr;
  for (size_t i = 0; i < G_N_ELEMENTS(match_criteria[0]) && match_criteria[criterion][i]; i++) {
    const char *text = rp_json_get_string(site, match_criteria[criterion][i]);
    if (*text)
      key = rp_arena_printf(arena, "%s\n%s", key ? key : "", text);
  }
  return key;
}

// Moves each matching site from `unpaired` to a pair whose `after` is NULL.
static void pair_by_criterion(RpArena *arena, GArray *pairs, GPtrArray *unpaired,
                              size_t criterion) {
  g_autoptr(GHashTable) candidates =
      g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_queue_free);
  for (unsigned i = 0; i < pairs->len; i++) {
    Pair *pair = &g_array_index(pairs, Pair, i);
    const char *key = pair->after ? nullptr : make_match_key(arena, pair->before, criterion);
    if (key && !g_hash_table_contains(candidates, key))
      g_hash_table_insert(candidates, (void *)key, g_queue_new());
    if (key)
      g_queue_push_tail(g_hash_table_lookup(candidates, key), pair);
  }
  for (unsigned i = 0; i < unpaired->len; i++) {
    const char *key = make_match_key(arena, unpaired->pdata[i], criterion);
    GQueue *queue = key ? g_hash_table_lookup(candidates, key) : nullptr;
    Pair *pair = queue ? g_queue_pop_head(queue) : nullptr;
    if (pair)
      pair->after = g_steal_pointer(&unpaired->pdata[i]);
  }
}

static json_int_t get_difference(const Pair *pair, const char *key) {
  return rp_json_get_integer(pair->after, key) - rp_json_get_integer(pair->before, key);
}

static int compare_largest_difference_first(const void *a, const void *b) {
  return rp_compare_integers(llabs(get_difference(b, "words_copied")),
                             llabs(get_difference(a, "words_copied")));
}

// Sums the call paths of each location. An edit often changes them, and version 1 has none.
static json_t *merge_call_paths(const json_t *profile) {
  const char *const keys[] = {"captures", "words_copied", "chunks_relinked"};
  const json_t *sites = json_object_get(profile, "sites");
  json_auto_t *by_location = json_object();
  for (size_t i = 0; i < json_array_size(sites); i++) {
    json_t *site = json_copy(json_array_get(sites, i));
    const char *location = rp_json_get_string(site, "location");
    const json_t *earlier = json_object_get(by_location, location);
    json_object_del(site, "callers");
    for (size_t j = 0; j < G_N_ELEMENTS(keys); j++) {
      json_int_t count = rp_json_get_integer(site, keys[j]);
      rp_json_add_integer(site, keys[j],
                          MIN(rp_json_get_integer(earlier, keys[j]), G_MAXINT64 - count));
    }
    json_object_set_new(by_location, location, site);
  }
  return rp_json_sort_descending(by_location, "words_copied");
}

static GArray *pair_sites(RpArena *arena, const json_t *before, const json_t *after) {
  GArray *pairs = g_array_new(false, false, sizeof(Pair));
  g_autoptr(GPtrArray) unpaired = g_ptr_array_new();
  for (size_t i = 0; i < json_array_size(before); i++)
    g_array_append_vals(pairs, &(Pair){.before = json_array_get(before, i)}, 1);
  for (size_t i = 0; i < json_array_size(after); i++)
    g_ptr_array_add(unpaired, json_array_get(after, i));
  for (size_t criterion = 0; criterion < G_N_ELEMENTS(match_criteria); criterion++)
    pair_by_criterion(arena, pairs, unpaired, criterion);
  for (unsigned i = 0; i < unpaired->len; i++)
    if (unpaired->pdata[i])
      g_array_append_vals(pairs, &(Pair){.after = unpaired->pdata[i]}, 1);
  g_array_sort(pairs, compare_largest_difference_first);
  return pairs;
}

static const char *format_relative_change(RpArena *arena, double before, double after) {
  if (before == after)
    return "same";
  return before > 0 ? rp_arena_printf(arena, "%+.1f%%", 100 * (after - before) / before) : "new";
}

static void add_total(RpArena *arena, RpGrid *grid, Pair totals, const char *key) {
  json_int_t before = rp_json_get_integer(totals.before, key);
  json_int_t after = rp_json_get_integer(totals.after, key);
  RP_GRID_ADD_ROW(grid, rp_format_count(arena, before), rp_format_count(arena, after),
                  format_relative_change(arena, (double)before, (double)after),
                  g_strdelimit(rp_arena_printf(arena, "%s", key), "_", ' '));
}

static void add_time(RpArena *arena, RpGrid *grid, Pair seconds, const char *key) {
  double before = rp_json_get_number(seconds.before, key);
  double after = rp_json_get_number(seconds.after, key);
  RP_GRID_ADD_ROW(
      grid, rp_arena_printf(arena, "%.3f", before), rp_arena_printf(arena, "%.3f", after),
      format_relative_change(arena, before, after), rp_arena_printf(arena, "seconds, %s", key));
}

static Pair get_member_pair(const json_t *before, const json_t *after, const char *key) {
  return (Pair){json_object_get(before, key), json_object_get(after, key)};
}

static void print_totals(RpArena *arena, GString *out, const json_t *before, const json_t *after) {
  const char *const counts[] = {"captures",        "resumes",         "words_copied",
                                "chunks_relinked", "stack_overflows", "allocated_bytes"};
  const char *const times[] = {"mutator", "collector", "continuations"};
  const char *const options[] = {"chunk_bytes", "copy_limit_words"};
  RpGrid *grid = rp_grid_new();
  RP_GRID_ADD_ROW(grid, "before", "after", "change", "");
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
    add_total(arena, grid, get_member_pair(before, after, "totals"), counts[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
    add_time(arena, grid, get_member_pair(before, after, "seconds"), times[i]);
  Pair option_values = get_member_pair(before, after, "options");
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
    if (rp_json_get_integer(option_values.before, options[i]) !=
        rp_json_get_integer(option_values.after, options[i]))
      add_total(arena, grid, option_values, options[i]);
  rp_grid_print_and_free(grid, out);
}

static const char *format_site_count(RpArena *arena, const json_t *site, const char *key) {
  return site ? rp_format_count(arena, rp_json_get_integer(site, key)) : "-";
}

static void add_pair(RpArena *arena, RpGrid *grid, const Pair *pair) {
  json_int_t words = get_difference(pair, "words_copied");
  const char *title = rp_format_site_title(arena, pair->after ? pair->after : pair->before);
  const char *old_location = rp_json_get_string(pair->before, "location");
  if (!pair->before || !pair->after)
    title = rp_arena_printf(arena, "%s (%s)", title, pair->after ? "new" : "gone");
  else if (!g_str_equal(old_location, rp_json_get_string(pair->after, "location")))
    title = rp_arena_printf(arena, "%s (was %s)", title, rp_sanitise_text(arena, old_location));
  RP_GRID_ADD_ROW(
      grid, format_site_count(arena, pair->before, "captures"),
      format_site_count(arena, pair->after, "captures"),
      format_site_count(arena, pair->before, "words_copied"),
      format_site_count(arena, pair->after, "words_copied"),
      rp_arena_printf(arena, "%s%s", words > 0 ? "+" : "", rp_format_count(arena, words)),
      format_site_count(arena, pair->before, "chunks_relinked"),
      format_site_count(arena, pair->after, "chunks_relinked"), title);
}

char *rp_profile_format_comparison(const json_t *before, const json_t *after) {
  g_autoptr(RpArena) arena = rp_arena_new();
  GString *out = g_string_new("Totals\n");
  print_totals(arena, out, before, after);
  json_auto_t *sites_before = merge_call_paths(before);
  json_auto_t *sites_after = merge_call_paths(after);
  g_autoptr(GArray) pairs = pair_sites(arena, sites_before, sites_after);
  if (pairs->len) {
    g_string_append(out, "\nCapture sites, by the change in words copied\n");
    RpGrid *grid = rp_grid_new();
    RP_GRID_ADD_ROW(grid, "captures", "", "words", "", "", "relinked", "", "");
    RP_GRID_ADD_ROW(grid, "before", "after", "before", "after", "change", "before", "after",
                    "site");
    for (unsigned i = 0; i < pairs->len; i++)
      add_pair(arena, grid, &g_array_index(pairs, Pair, i));
    rp_grid_print_and_free(grid, out);
  }
  return g_string_free(out, false);
}
