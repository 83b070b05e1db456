#include "stg/profile/sites.h"

#include <math.h>

#include "stg/profile/source_lines.h"

// While sites are being merged, their `frames`, `stacks`, `sizes`, `depth` and `resume_sites` are
// JSON objects with one member for each distinct key. finish_site converts them to their final
// form.

void rp_add_frame_words(json_t *frames, const char *function, const char *file, json_int_t words) {
  g_autofree char *key = g_strconcat(function, "\n", file, nullptr);
  json_t *initial = json_pack("{s:s, s:s}", "function", function, "file", file);
  rp_json_add_integer(rp_json_get_or_insert(frames, key, initial), "words", words);
}

// ---- Cells

typedef void AddCell(const RpRecord *record, json_t *site, const RpCell *cell, json_int_t amount);

static void add_frame(const RpRecord *record, json_t *site, const RpCell *cell, json_int_t words) {
  RpRecordedPosition position = record->frames[cell->key].position;
  rp_add_frame_words(json_object_get(site, "frames"), position.function, position.file, words);
}

// Consecutive frames of one function are collapsed into one name.
static void add_stack(const RpRecord *record, json_t *site, const RpCell *cell, json_int_t words) {
  json_t *names = json_array();
  g_autoptr(GString) key = g_string_new(nullptr);
  for (const char *previous = ""; cell->parent; cell = &record->cells[cell->parent]) {
    const char *name = record->frames[cell->key].position.function;
    if (!g_str_equal(name, previous)) {
      json_array_append_new(names, json_string(name));
      g_string_append_printf(key, "%s\n", name);
    }
    previous = name;
  }
  json_t *initial = json_pack("{s:o}", "frames", names);
  rp_json_add_integer(rp_json_get_or_insert(json_object_get(site, "stacks"), key->str, initial),
                      "words", words);
}

static void add_size(const RpRecord *record, json_t *site, const RpCell *cell, json_int_t count) {
  json_int_t limit = (json_int_t)1 << cell->key;
  json_t *initial = json_pack("{s:I, s:I}", "min_words", limit / 2, "max_words", limit - 1);
  rp_json_add_integer(rp_json_get_or_insert(json_object_get(site, "sizes"),
                                            rp_format_count(record->arena, limit), initial),
                      "captures", count);
}

static void add_depth(const RpRecord *record, json_t *site, const RpCell *cell, json_int_t count) {
  json_int_t frames = (json_int_t)cell->largest;
  json_t *initial = json_pack("{s:I}", "frames", frames);
  rp_json_add_integer(rp_json_get_or_insert(json_object_get(site, "depth"),
                                            rp_format_count(record->arena, frames), initial),
                      "captures", count);
}

// Distributes `total` over the cells in proportion to their weights, as integers whose sum is
// `total`.
static void distribute_total(const RpRecord *record, json_t *site, const GArray *cell_ids,
                             RpWord total, AddCell *add) {
  double total_weight = 0;
  for (unsigned i = 0; i < cell_ids->len; i++)
    total_weight += record->cells[g_array_index(cell_ids, uint32_t, i)].weight;
  double cumulative_weight = 0;
  json_int_t distributed = 0;
  for (unsigned i = 0; i < cell_ids->len && total_weight > 0; i++) {
    const RpCell *cell = &record->cells[g_array_index(cell_ids, uint32_t, i)];
    cumulative_weight += cell->weight;
    json_int_t amount = llround(cumulative_weight / total_weight * (double)total) - distributed;
    if (amount > 0)
      add(record, site, cell, amount);
    distributed += amount;
  }
}

// ---- Sites

static json_t *make_site(const char *location, RpRecordedPosition position, const char *operation,
                         const char *source) {
  return json_pack("{s:s, s:s, s:I, s:I, s:s, s:s, s:s}", "location", location, "file",
                   position.file, "line", (json_int_t)position.line, "column",
                   (json_int_t)position.column, "function", position.function, "operation",
                   operation, "source", source ? source : "");
}

static void add_counts(json_t *site, const RpSiteRecord *counts) {
  const RpWord *words = counts->words;
  const struct {
    const char *key;
    RpWord count;
  } counters[] = {
      {"captures", counts->captures},
      {"resumes", counts->resumes},
      {"one_shot_resumes", counts->one_shot_resumes},
      {"resumed_never", counts->captures - counts->first_resumes},
      {"resumed_once", counts->first_resumes - counts->second_resumes},
      {"resumed_many", counts->second_resumes},
      {"words_captured", words[RP_PHASE_CAPTURE]},
      {"words_resumed", words[RP_PHASE_RESUME]},
      {"words_thawed", words[RP_PHASE_THAW]},
      {"words_copied", words[RP_PHASE_CAPTURE] + words[RP_PHASE_RESUME] + words[RP_PHASE_THAW]},
      {"chunks_relinked", counts->chunks_relinked}};
  for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
    rp_json_add_integer(site, counters[i].key, (json_int_t)counters[i].count);
  json_object_set_new(site, "seconds",
                      json_real(rp_json_get_number(site, "seconds") + counts->seconds));
  json_object_set_new(
      site, "sampled",
      json_boolean(counts->sampled || json_is_true(json_object_get(site, "sampled"))));
  const char *const aggregate_keys[] = {"depth", "sizes", "frames", "stacks", "resume_sites"};
  for (size_t i = 0; i < G_N_ELEMENTS(aggregate_keys); i++)
    rp_json_get_or_insert(site, aggregate_keys[i], json_object());
}

// Returns the call path of `site`, newest first, without the function that the site is in.
static json_t *describe_callers(const RpRecord *record, const RpRecordedSite *site) {
  json_t *callers = json_array();
  for (const RpRecordedSite *prefix = site; prefix->counts.prefix;
       prefix = &record->sites[prefix->counts.prefix]) {
    RpRecordedPosition caller = record->frames[prefix->counts.caller].position;
    if (!g_str_equal(caller.function, site->position.function) ||
        !g_str_equal(caller.file, site->position.file))
      json_array_insert_new(callers, 0,
                            json_pack("{s:s, s:s}", "function", caller.function, "location",
                                      rp_format_recorded_position(record, caller)));
  }
  return callers;
}

// Only the newest caller is distinguished by its location, so that the rows stay few.
static const char *make_site_key(RpArena *arena, const char *location, const json_t *callers) {
  const char *key = rp_arena_printf(arena, "%s\n%s", location,
                                    rp_json_get_string(json_array_get(callers, 0), "location"));
  for (size_t i = 0; i < json_array_size(callers); i++)
    key = rp_arena_printf(arena, "%s\n%s", key,
                          rp_json_get_string(json_array_get(callers, i), "function"));
  return key;
}

static void add_resume(const RpRecord *record, json_t *site, const RpRecordedResume *resume,
                       RpSourceLines *lines) {
  RpRecordedPosition position = resume->position;
  const char *location = rp_format_recorded_position(record, position);
  json_t *entry =
      rp_json_get_or_insert(json_object_get(site, "resume_sites"), location,
                            make_site(location, position, resume->operation,
                                      rp_source_lines_get(lines, position.file, position.line)));
  rp_json_add_integer(entry, "resumes", (json_int_t)resume->counts.resumes);
  rp_json_add_integer(entry, "one_shot_resumes", (json_int_t)resume->counts.one_shot_resumes);
}

static void add_site(const RpRecord *record, json_t *sites, const RpRecordedSite *recorded,
                     RpSourceLines *lines) {
  RpRecordedPosition position = recorded->position;
  const char *location = rp_format_recorded_position(record, position);
  json_t *callers = describe_callers(record, recorded);
  json_t *site =
      rp_json_get_or_insert(sites, make_site_key(record->arena, location, callers),
                            make_site(location, position, recorded->operation,
                                      rp_source_lines_get(lines, position.file, position.line)));
  rp_json_get_or_insert(site, "callers", callers);
  if (!*rp_json_get_string(site, "operation"))
    json_object_set_new(site, "operation", json_string(recorded->operation));
  const RpSiteRecord *counts = &recorded->counts;
  add_counts(site, counts);
  for (unsigned i = 0; i < recorded->resume_ids->len; i++)
    add_resume(record, site, &record->resumes[g_array_index(recorded->resume_ids, uint32_t, i)],
               lines);
  for (RpPhase phase = 0; phase < RP_PHASES; phase++) {
    distribute_total(record, site, recorded->cells[RP_CELL_FRAME][phase], counts->words[phase],
                     add_frame);
    distribute_total(record, site, recorded->cells[RP_CELL_STACK][phase], counts->words[phase],
                     add_stack);
  }
  distribute_total(record, site, recorded->cells[RP_CELL_SIZE][RP_PHASE_CAPTURE], counts->captures,
                   add_size);
  distribute_total(record, site, recorded->cells[RP_CELL_DEPTH][RP_PHASE_CAPTURE], counts->captures,
                   add_depth);
}

// An asynchronous exception saves the frames of each thunk that it interrupts. This copies words
// like a capture but has no site, so its counts are the totals minus the sum over all sites.
static void add_interrupted_thunks(const RpRecord *record, json_t *sites) {
  const RpStatistics *totals = &record->head.statistics;
  RpSiteRecord remainder = {
      .resumes = totals->resumes,
      .words = {totals->words_captured, totals->words_resumed, totals->words_thawed},
      .chunks_relinked = totals->chunks_relinked};
  for (uint32_t id = 1; id <= record->head.site_count; id++) {
    const RpSiteRecord *counts = &record->sites[id].counts;
    remainder.resumes -= counts->resumes;
    for (RpPhase phase = 0; phase < RP_PHASES; phase++)
      remainder.words[phase] -= counts->words[phase];
    remainder.chunks_relinked -= counts->chunks_relinked;
  }
  if (!remainder.words[RP_PHASE_CAPTURE] && !remainder.resumes)
    return;
  const char *name = "(interrupted thunks)";
  json_t *site =
      rp_json_get_or_insert(sites, name, make_site(name, record->frames[0].position, "", nullptr));
  json_object_set_new(site, "callers", json_array());
  add_counts(site, &remainder);
  json_int_t words = rp_json_get_integer(site, "words_copied");
  rp_add_frame_words(json_object_get(site, "frames"), name, "", words);
  add_stack(record, site, &(RpCell){0}, words);
}

// Returns the smallest depth that `percent` per cent of the captures do not exceed.
static json_int_t find_percentile(const json_t *deepest_first, json_int_t captures, int percent) {
  json_int_t deeper_count = 0;
  for (size_t i = 0; i < json_array_size(deepest_first); i++) {
    const json_t *depth = json_array_get(deepest_first, i);
    deeper_count += rp_json_get_integer(depth, "captures");
    if (deeper_count * 100 > captures * (100 - percent))
      return rp_json_get_integer(depth, "frames");
  }
  return 0;
}

static void sort_member(json_t *site, const char *list, const char *key) {
  json_object_set_new(site, list, rp_json_sort_descending(json_object_get(site, list), key));
}

static void finish_site(json_t *site) {
  sort_member(site, "frames", "words");
  sort_member(site, "stacks", "words");
  sort_member(site, "resume_sites", "resumes");
  sort_member(site, "sizes", "min_words");
  sort_member(site, "depth", "frames");
  const json_t *depths = json_object_get(site, "depth");
  json_int_t captures = rp_json_get_integer(site, "captures");
  json_object_set_new(
      site, "depth",
      json_pack("{s:I, s:I, s:I, s:I}", "p50", find_percentile(depths, captures, 50), "p90",
                find_percentile(depths, captures, 90), "p99", find_percentile(depths, captures, 99),
                "max", find_percentile(depths, captures, 100)));
}

json_t *rp_describe_sites(const RpRecord *record) {
  g_autoptr(RpSourceLines) lines = rp_source_lines_new();
  json_t *by_location = json_object();
  for (uint32_t id = 1; id <= record->head.site_count; id++)
    if (record->sites[id].counts.captures)
      add_site(record, by_location, &record->sites[id], lines);
  add_interrupted_thunks(record, by_location);
  json_t *sites = rp_json_sort_descending(by_location, "words_copied");
  json_decref(by_location);
  for (size_t i = 0; i < json_array_size(sites); i++)
    finish_site(json_array_get(sites, i));
  return sites;
}
