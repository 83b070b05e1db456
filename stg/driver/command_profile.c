// `reprise profile`: docs/profiling.md.
#include "stg/driver/commands.h"

#include <stdio.h>
#include <string.h>

#include "stg/driver/files.h"
#include "stg/driver/launch.h"
#include "stg/driver/link.h"
#include "stg/driver/package.h"
#include "stg/profile/profile.h"

static json_t *read_profile(const char *path, GError **error) {
  g_autoptr(GBytes) bytes = rp_file_read(path, error);
  if (!bytes)
    return nullptr;
  json_t *profile =
      rp_profile_parse(g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes), error);
  if (!profile)
    g_prefix_error(error, "cannot read %s: ", path);
  return profile;
}

static bool compare_profiles(const RpCommandOptions *options, GError **error) {
  g_autoptr(json_t) before = read_profile(options->input, error);
  g_autoptr(json_t) after = before ? read_profile(options->second_input, error) : nullptr;
  if (!after)
    return false;
  g_autofree char *text = rp_profile_format_comparison(before, after);
  return rp_write_stdout(text, error);
}

static bool write_report(const RpBuild *build, const json_t *profile, RpReportFormat report,
                         GError **error) {
  static char *(*const formatters[])(const json_t *) = {
      [RP_REPORT_JSON] = rp_profile_format_json,
      [RP_REPORT_FOLDED] = rp_profile_format_folded,
      [RP_REPORT_FOLDED_TIME] = rp_profile_format_folded_time,
      [RP_REPORT_FOLDED_ALLOCATION] = rp_profile_format_folded_allocation,
      [RP_REPORT_FOLDED_HEAP] = rp_profile_format_folded_heap,
      [RP_REPORT_HTML] = rp_profile_format_html,
  };
  char *text = formatters[report](profile);
  g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
  return rp_file_write(build->options->reports[report], bytes, 0666, error);
}

// If one report cannot be written, the others still are.
static bool write_reports(const RpBuild *build, const json_t *profile, GError **error) {
  g_autofree char *table = rp_profile_format_table(profile);
  fprintf(stderr, "\n%s", table);
  bool written = true;
  for (RpReportFormat report = 0; report < RP_REPORT_COUNT; report++)
    if (build->options->reports[report])
      written &= write_report(build, profile, report, written ? error : nullptr);
  return written;
}

static bool run_and_report(RpBuild *build, GBytes *program, const char *file, GError **error) {
  g_autofree char *relative_path = rp_scratch_make_path(&build->scratch, "record", error);
  if (!relative_path)
    return false;
  g_autofree char *path = g_canonicalize_filename(relative_path, nullptr);
  g_autofree char *option = g_strconcat("--record=", path, nullptr);
  g_autoptr(GPtrArray) argv = rp_make_program_argv(file, option, build->options->arguments);
  // The arguments begin with the program's name and +RTS.
  if (build->options->profiles_heap || build->options->reports[RP_REPORT_FOLDED_HEAP])
    g_ptr_array_insert(argv, 2, g_strdup("--record-heap"));
  if (!rp_supervise_program(program, argv, &build->wait_status, error))
    return false;
  g_autoptr(GBytes) record = rp_file_read(path, nullptr);
  g_autoptr(json_t) profile =
      record ? rp_profile_from_record(record, file, build->options->arguments) : nullptr;
  return profile ? write_reports(build, profile, error)
                 : rp_set_error(error, "the program ended without leaving a profile");
}

bool rp_execute_profile_command(RpGraph *graph, GError **error) {
  RpCommandOptions *options = graph->build->options;
  if (options->is_comparison)
    return compare_profiles(options, error);
  const char *file = options->input;
  if (!rp_load_program(graph, error))
    return false;
  for (RpReportFormat report = 0; report < RP_REPORT_COUNT; report++)
    if (options->reports[report] &&
        !rp_check_not_an_input(graph, file, options->reports[report], error))
      return false;
  options->option_policy = RP_OPTIONS_ALL; // --record names a path
  g_autoptr(GBytes) program = rp_make_program(graph, error);
  return program && run_and_report(graph->build, program, file, error);
}
