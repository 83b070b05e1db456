// The report for a terminal.
#include "stg/profile/grid.h"
#include "stg/profile/resource_tables.h"

enum { MAX_SITES = 30, MAX_FRAMES = 10, MAX_OVERFLOWS = 5 };

typedef struct Report {
  RpArena *arena;
  const json_t *profile;
  GString *out;
} Report;

static const char *format_count(const Report *report, const json_t *object, const char *key) {
  return rp_format_count(report->arena, rp_json_get_integer(object, key));
}

static const char *format_total(const Report *report, const char *key, const char *noun) {
  return rp_format_counted_noun(
      report->arena, rp_json_get_integer(json_object_get(report->profile, "totals"), key), noun);
}

static double get_seconds(const Report *report, const char *key) {
  return rp_json_get_number(json_object_get(report->profile, "seconds"), key);
}

static const char *format_time_percentage(const Report *report, double part) {
  return rp_format_percentage(report->arena, part, get_seconds(report, "total"));
}

static void add_site(const Report *report, RpGrid *grid, const json_t *site) {
  const json_t *depth = json_object_get(site, "depth");
  RP_GRID_ADD_ROW(
      grid, format_count(report, site, "captures"), format_count(report, site, "resumed_never"),
      format_count(report, site, "resumed_once"), format_count(report, site, "resumed_many"),
      format_count(report, site, "words_captured"), format_count(report, site, "words_resumed"),
      format_count(report, site, "words_thawed"), format_count(report, site, "chunks_relinked"),
      format_count(report, depth, "p50"), format_count(report, depth, "p90"),
      format_count(report, depth, "p99"),
      format_time_percentage(report, rp_json_get_number(site, "seconds")),
      rp_format_site_title(report->arena, site));
}

static void print_sites(const Report *report) {
  const json_t *sites = json_object_get(report->profile, "sites");
  if (!json_array_size(sites)) {
    g_string_append(report->out, "\nNothing was captured. A handler that runs in place, or that "
                                 "only aborts, captures nothing.\n");
    return;
  }
  g_string_append(report->out, "\nCapture sites, by words copied\n");
  RpGrid *grid = rp_grid_new();
  RP_GRID_ADD_ROW(grid, "", "resumed", "", "", "words at", "at", "by", "chunks", "depth", "", "",
                  "", "");
  RP_GRID_ADD_ROW(grid, "captures", "never", "once", "many", "capture", "resume", "thaws",
                  "relinked", "p50", "p90", "p99", "time", "site");
  for (size_t i = 0; i < MIN(json_array_size(sites), MAX_SITES); i++)
    add_site(report, grid, json_array_get(sites, i));
  rp_grid_print_and_free(grid, report->out);
  rp_print_omitted_count(report->out, sites, MAX_SITES);
}

static void print_resumes(const Report *report) {
  const json_t *resumes = json_object_get(report->profile, "resume_sites");
  if (!json_array_size(resumes))
    return;
  g_string_append(report->out, "\nResume sites, by resumes\n");
  RpGrid *grid = rp_grid_new();
  RP_GRID_ADD_ROW(grid, "resumes", "one-shot", "site");
  for (size_t i = 0; i < MIN(json_array_size(resumes), MAX_SITES); i++) {
    const json_t *resume = json_array_get(resumes, i);
    RP_GRID_ADD_ROW(grid, format_count(report, resume, "resumes"),
                    format_count(report, resume, "one_shot_resumes"),
                    rp_format_site_title(report->arena, resume));
  }
  rp_grid_print_and_free(grid, report->out);
  rp_print_omitted_count(report->out, resumes, MAX_SITES);
}

static bool is_sampled(const json_t *profile) {
  const json_t *sites = json_object_get(profile, "sites");
  for (size_t i = 0; i < json_array_size(sites); i++)
    if (json_is_true(json_object_get(json_array_get(sites, i), "sampled")))
      return true;
  return false;
}

static void print_frames(const Report *report) {
  const json_t *frames = json_object_get(report->profile, "frames");
  if (!json_array_size(frames))
    return;
  g_string_append_printf(report->out, "\nWords copied, by the function of the frame%s\n",
                         is_sampled(report->profile) ? " (sampled, as are the depths)" : "");
  double total_words =
      rp_json_get_number(json_object_get(report->profile, "totals"), "words_copied");
  RpGrid *grid = rp_grid_new();
  for (size_t i = 0; i < MIN(json_array_size(frames), MAX_FRAMES); i++) {
    const json_t *frame = json_array_get(frames, i);
    RP_GRID_ADD_ROW(
        grid, format_count(report, frame, "words"),
        rp_format_percentage(report->arena, rp_json_get_number(frame, "words"), total_words),
        rp_format_function_title(report->arena, frame));
  }
  rp_grid_print_and_free(grid, report->out);
  rp_print_omitted_count(report->out, frames, MAX_FRAMES);
}

static void print_stack(const Report *report) {
  g_string_append_printf(report->out, "\nStack: %s, %s\n",
                         format_total(report, "stack_overflows", "overflow"),
                         format_total(report, "stack_underflows", "underflow"));
  const json_t *overflow_sites = json_object_get(report->profile, "overflows");
  size_t printed_count = 0;
  for (size_t i = 0; i < json_array_size(overflow_sites) && printed_count < MAX_OVERFLOWS; i++) {
    const json_t *overflow_site = json_array_get(overflow_sites, i);
    if (!json_is_true(json_object_get(overflow_site, "hot")))
      continue;
    g_string_append_printf(report->out, "  hot chunk boundary: %s overflows at %s\n",
                           format_count(report, overflow_site, "overflows"),
                           rp_format_site_title(report->arena, overflow_site));
    printed_count++;
  }
}

static void print_time(const Report *report) {
  g_string_append_printf(report->out, "Time: %.3f s", get_seconds(report, "total"));
  const char *const parts[] = {"mutator", "collector", "continuations", "profiler"};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    g_string_append_printf(report->out, "%s %s %s", i ? "," : ";", parts[i],
                           format_time_percentage(report, get_seconds(report, parts[i])));
  g_string_append_c(report->out, '\n');
}

static void print_advice(const Report *report) {
  const json_t *advice = json_object_get(report->profile, "advice");
  if (json_array_size(advice))
    g_string_append(report->out, "\nAdvice\n");
  for (size_t i = 0; i < MIN(json_array_size(advice), MAX_SITES); i++) {
    const json_t *item = json_array_get(advice, i);
    g_string_append_printf(report->out, "  %s: %s\n", rp_format_site_title(report->arena, item),
                           rp_sanitise_text(report->arena, rp_json_get_string(item, "text")));
  }
  rp_print_omitted_count(report->out, advice, MAX_SITES);
}

char *rp_profile_format_table(const json_t *profile) {
  g_autoptr(RpArena) arena = rp_arena_new();
  Report report = {arena, profile, g_string_new(nullptr)};
  g_string_append_printf(report.out, "Profile of %s: %s, %s, %s copied\n",
                         rp_sanitise_text(arena, rp_json_get_string(profile, "program")),
                         format_total(&report, "captures", "capture"),
                         format_total(&report, "resumes", "resume"),
                         format_total(&report, "words_copied", "word"));
  if (json_is_false(json_object_get(profile, "complete")))
    g_string_append(report.out,
                    "The program was killed; this is the last profile that it saved.\n");
  print_sites(&report);
  print_resumes(&report);
  print_frames(&report);
  rp_print_functions(arena, report.out, profile);
  print_stack(&report);
  print_time(&report);
  rp_print_heap(arena, report.out, profile);
  print_advice(&report);
  return g_string_free(report.out, false);
}
