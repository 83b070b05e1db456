#include "rts/observe/report.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "reprise/base/failure.h"
#include "rts/base/close_stream.h"
#include "rts/base/fork.h"
#include "rts/base/sizes.h"
#include "rts/observe/observe.h"

static void write_report(RpCap *cap, void (*print)(const RpCap *cap, FILE *file)) {
  RpReportFile *report = &cap->runtime->observers->report;
  if (report->error || report->fork_generation != rp_get_fork_generation())
    return;
  int saved_errno = errno;
  FILE *file = report->path[0] ? fopen(report->path, report->created ? "ae" : "we") : stderr;
  report->created = true;
  if (file)
    print(cap, file);
  if (!file || (report->path[0] && !rp_close_stream(file)))
    report->error = errno;
  errno = saved_errno;
}

static void print_collection_header([[maybe_unused]] const RpCap *cap, FILE *file) {
  fprintf(file, "%12s %12s %12s %8s %8s %9s %9s\n", "allocated", "copied", "live", "GC CPU",
          "GC wall", "run CPU", "run wall");
}

void rp_start_report(RpCap *cap) {
  const RpOptions *options = &cap->runtime->options;
  RpReportFile *report = &cap->runtime->observers->report;
  if (options->statistics < RP_STATISTICS_ONE_LINE)
    return;
  report->fork_generation = rp_watch_forks();
  const char *path = options->statistics_path ?: "";
  bool is_relative = path[0] && path[0] != '/' && getcwd(report->path, sizeof report->path);
  size_t length = is_relative ? strlen(report->path) : 0;
  size_t free_bytes = sizeof report->path - length;
  if ((size_t)snprintf(report->path + length, free_bytes, "%s%s", is_relative ? "/" : "", path) >=
      free_bytes)
    report->error = ENAMETOOLONG;
  if (options->statistics == RP_STATISTICS_VERBOSE)
    write_report(cap, print_collection_header);
}

static void print_collection(const RpCap *cap, FILE *file) {
  const RpCollectionRecord *last = &cap->runtime->observers->history.last;
  RpTimes total = rp_get_run_times(cap);
  fprintf(file,
          "%12" PRIuPTR " %12" PRIuPTR " %12" PRIuPTR " %8.3f %8.3f %9.3f %9.3f  (Gen:  %d)\n",
          last->allocated_bytes, last->copied_bytes, last->live_bytes, last->duration.cpu_seconds,
          last->duration.wall_seconds, total.cpu_seconds, total.wall_seconds, last->major);
}

void rp_report_collection(RpCap *cap) {
  if (cap->runtime->options.statistics == RP_STATISTICS_VERBOSE)
    write_report(cap, print_collection);
}

// The values that both forms of -t print. The output's layout and names are GHC's, for tools that
// parse it.
typedef struct Totals {
  RpStatistics counters;
  RpWord collection_count;
  RpWord average_live_bytes;
  RpWord peak_megabytes;
  RpTimes mutator, collector, total;
} Totals;

static Totals compute_totals(const RpCap *cap) {
  RpStatistics counters = rp_read_statistics(cap);
  RpTimes total = rp_get_run_times(cap);
  RpTimes collector = rp_get_collection_times(cap);
  return (Totals){
      .counters = counters,
      .collection_count = counters.minor_collections + counters.major_collections,
      .average_live_bytes = cap->runtime->observers->history.cumulative_live_bytes /
                            rp_max(counters.major_collections, 1),
      .peak_megabytes = rp_round_up(counters.peak_heap_bytes, 1 << 20) >> 20,
      .mutator = {total.cpu_seconds - collector.cpu_seconds,
                  total.wall_seconds - collector.wall_seconds},
      .collector = collector,
      .total = total,
  };
}

static void print_one_line(const RpCap *cap, FILE *file) {
  Totals totals = compute_totals(cap);
  fprintf(file,
          "<<ghc: %" PRIuPTR " bytes, %" PRIuPTR " GCs, %" PRIuPTR "/%" PRIuPTR
          " avg/max bytes residency (%" PRIuPTR " samples), %" PRIuPTR "M in use, "
          "0.000 INIT (0.000 elapsed), %.3f MUT (%.3f elapsed), %.3f GC (%.3f elapsed) :ghc>>\n",
          totals.counters.allocated_bytes, totals.collection_count, totals.average_live_bytes,
          totals.counters.max_live_bytes, totals.counters.major_collections, totals.peak_megabytes,
          totals.mutator.cpu_seconds, totals.mutator.wall_seconds, totals.collector.cpu_seconds,
          totals.collector.wall_seconds);
}

static void print_count_pair(FILE *file, const char *name, RpWord count) {
  fprintf(file, " ,(\"%s\", \"%" PRIuPTR "\")\n", name, count);
}

static void print_time_pairs(FILE *file, const char *phase, RpTimes times) {
  fprintf(file, " ,(\"%s_cpu_seconds\", \"%f\")\n", phase, times.cpu_seconds);
  fprintf(file, " ,(\"%s_wall_seconds\", \"%f\")\n", phase, times.wall_seconds);
}

static void print_pairs(const RpCap *cap, FILE *file) {
  Totals totals = compute_totals(cap);
  const RpStatistics *counters = &totals.counters;
  fprintf(file, " [(\"bytes allocated\", \"%" PRIuPTR "\")\n", counters->allocated_bytes);
  print_count_pair(file, "num_GCs", totals.collection_count);
  print_count_pair(file, "average_bytes_used", totals.average_live_bytes);
  print_count_pair(file, "max_bytes_used", counters->max_live_bytes);
  print_count_pair(file, "num_byte_usage_samples", counters->major_collections);
  print_count_pair(file, "peak_megabytes_allocated", totals.peak_megabytes);
  print_time_pairs(file, "init", (RpTimes){0});
  print_time_pairs(file, "mut", totals.mutator);
  print_time_pairs(file, "GC", totals.collector);
  print_time_pairs(file, "total", totals.total);
  print_count_pair(file, "major_gcs", counters->major_collections);
  print_count_pair(file, "max_mem_in_use_bytes", counters->peak_heap_bytes);
  print_count_pair(file, "cumulative_live_bytes",
                   cap->runtime->observers->history.cumulative_live_bytes);
#define PRINT_COUNTER(name, description) print_count_pair(file, #name, counters->name);
  RP_STATISTICS(PRINT_COUNTER)
  if (cap->runtime->cap_count > 1) {
    RpSparkCounts sparks = rp_count_sparks(cap->runtime);
    print_count_pair(file, "n_capabilities", cap->runtime->cap_count);
    print_count_pair(file, "sparks_count", sparks.created);
    print_count_pair(file, "sparks_converted", sparks.converted);
  }
  fputs(" ]\n", file);
}

bool rp_finish_report(RpCap *cap) {
  const RpOptions *options = &cap->runtime->options;
  if (options->statistics < RP_STATISTICS_ONE_LINE)
    return true;
  fflush(stdout);
  if (options->statistics > RP_STATISTICS_ONE_LINE)
    write_report(cap, rp_print_statistics);
  else
    write_report(cap, options->machine_readable ? print_pairs : print_one_line);
  int error = cap->runtime->observers->report.error;
  if (error)
    rp_print_error("%s: %s", options->statistics_path, strerror(error));
  return !error;
}

// The value is a Haskell string literal.
static void print_text_pair(FILE *file, const char *name, const char *value) {
  fprintf(file, " ,(\"%s\", \"", name);
  for (; *value; value++) {
    if ((unsigned char)*value < ' ' || *value == '"' || *value == '\\')
      fprintf(file, "\\%d\\&", *value);
    else
      fputc(*value, file);
  }
  fputs("\")\n", file);
}

void rp_print_runtime_info(FILE *file, const char *built_in_options) {
  struct utsname system;
  uname(&system);
  fputs(" [(\"Reprise RTS\", \"YES\")\n", file);
  print_text_pair(file, "Reprise version", RP_VERSION);
#ifdef RP_DEBUG
  print_text_pair(file, "RTS way", "rts_debug");
#else
  print_text_pair(file, "RTS way", "rts_v");
#endif
  print_text_pair(file, "Host architecture", system.machine);
  print_text_pair(file, "Host OS", "linux");
  print_count_pair(file, "Word size", sizeof(RpWord) * CHAR_BIT);
  print_text_pair(file, "Flag -with-rtsopts", built_in_options);
  fputs(" ]\n", file);
}
