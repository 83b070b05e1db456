#include "rts/observe/heap/heap_profile.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "rts/base/clock.h"
#include "rts/heap/heap.h"
#include "rts/observe/eventlog/eventlog.h"
#include "rts/observe/heap/hp_file.h"
#include "rts/observe/observe.h"

// Without -i, a census is also due when the heap has grown by this fraction since the last one.
enum { GROWTH_DIVISOR = 4 };

static RpHeapProfile *get_heap_profile(const RpCap *cap) {
  return cap->runtime->observers->heap_profile;
}

// The CPU time of the run, excluding collections and censuses.
static double get_mutator_seconds(const RpCap *cap) {
  return rp_get_run_seconds(cap) - rp_get_collection_times(cap).cpu_seconds -
         get_heap_profile(cap)->census_seconds;
}

static bool has_hp_file(const RpHeapProfile *profile) {
  return profile->hp_file.stream && rp_owns_output_file(&profile->hp_file);
}

static void open_hp_file(RpCap *cap, RpHeapProfile *profile) {
  const RpRuntime *runtime = cap->runtime;
  char path[PATH_MAX + sizeof ".hp"];
  snprintf(path, sizeof path, "%s.hp",
           runtime->options.heap_profile_stem ?: program_invocation_short_name);
  if (!rp_open_output_file(&profile->hp_file, path))
    rp_fail(cap, nullptr, "%s: %s", path, strerror(errno));
  rp_write_hp_header(profile->hp_file.stream, runtime->argument_count, runtime->arguments);
  rp_write_hp_sample(profile->hp_file.stream, 0, &profile->labels, &(RpAddressMap){});
  if (cap->eventlog)
    rp_log_heap_profile_start(cap);
}

void rp_start_heap_profile(RpCap *cap) {
  RpHeapProfile *profile = calloc(1, sizeof(RpHeapProfile));
  if (!profile)
    rp_fail_out_of_memory(cap);
  cap->runtime->observers->heap_profile = profile;
  if (cap->runtime->options.writes_heap_profile)
    open_hp_file(cap, profile);
}

static void write_sample(RpCap *cap, const RpCensus *census, double seconds) {
  RpHeapProfile *profile = get_heap_profile(cap);
  RpAddressMap bands =
      rp_compute_bands(cap, &profile->labels, census, cap->runtime->options.heap_breakdown);
  rp_write_hp_sample(profile->hp_file.stream, seconds, &profile->labels, &bands);
  if (cap->eventlog)
    rp_log_heap_sample(cap, &profile->labels, &bands);
  rp_map_free(&bands);
}

// ---- The samples of `reprise profile`

static RpHeapSample make_sample(RpCap *cap, const RpCensus *census) {
  RpHeapSample sample = {.seconds = rp_get_run_seconds(cap)};
  for (RpBreakdown breakdown = 0; breakdown < RP_BREAKDOWNS; breakdown++)
    sample.bands[breakdown] =
        rp_compute_bands(cap, &get_heap_profile(cap)->labels, census, breakdown);
  return sample;
}

static void free_sample(RpHeapSample *sample) {
  for (RpBreakdown breakdown = 0; breakdown < RP_BREAKDOWNS; breakdown++)
    rp_map_free(&sample->bands[breakdown]);
}

static void downsample_history(RpHeapProfile *profile) {
  profile->sample_count /= 2;
  profile->sample_shift++;
  for (size_t i = 0; i < profile->sample_count; i++) {
    free_sample(&profile->samples[2 * i + 1]);
    profile->samples[i] = profile->samples[2 * i];
  }
}

// Takes the retainers of `census` if it is the new peak.
static void record_census(RpCap *cap, RpCensus *census, bool is_overflow) {
  RpHeapProfile *profile = get_heap_profile(cap);
  if (profile->sample_count == RP_MAX_HEAP_SAMPLES)
    downsample_history(profile);
  if (profile->census_count++ % ((size_t)1 << profile->sample_shift) == 0)
    profile->samples[profile->sample_count++] = make_sample(cap, census);
  if (!is_overflow && (profile->has_overflowed || census->live_bytes <= profile->peak_bytes))
    return;
  free_sample(&profile->peak);
  profile->peak = make_sample(cap, census);
  profile->peak_bytes = census->live_bytes;
  profile->has_overflowed = is_overflow;
  rp_vector_swap(&profile->peak_retainers, &census->retainers);
}

// ---- Scheduling

static bool is_census_due(const RpCap *cap, bool major) {
  const RpOptions *options = &cap->runtime->options;
  const RpHeapProfile *profile = get_heap_profile(cap);
  if (!rp_takes_censuses(options))
    return false;
  if (!options->has_census_period &&
      (major || rp_get_heap_used_bytes(cap->runtime) >= profile->next_census_bytes))
    return true;
  return get_mutator_seconds(cap) >= profile->next_census_seconds;
}

// The period is at least the `duration` of the last census. Otherwise the time for a growing heap
// would be quadratic. -i0 asks for a census at every collection regardless.
static void schedule_census(const RpCap *cap, double now, double duration) {
  RpHeapProfile *profile = get_heap_profile(cap);
  double period = rp_convert_to_seconds(cap->runtime->options.census_period_ns);
  profile->next_census_seconds = period > 0 ? now + (period > duration ? period : duration) : 0;
  size_t used_bytes = rp_get_heap_used_bytes(cap->runtime);
  profile->next_census_bytes = used_bytes + used_bytes / GROWTH_DIVISOR;
}

void rp_update_heap_profile(RpCap *cap, bool major) {
  RpHeapProfile *profile = get_heap_profile(cap);
  bool is_overflow = major && cap->heap->statistics.live_bytes > cap->heap->limit_bytes;
  if (!is_overflow && !is_census_due(cap, major))
    return;
  int saved_errno = errno;
  double start_seconds = get_mutator_seconds(cap);
  RpCensus census = rp_take_census(cap);
  if (has_hp_file(profile))
    write_sample(cap, &census, start_seconds);
  if (cap->profile)
    record_census(cap, &census, is_overflow);
  rp_free_census(&census);
  double duration = get_mutator_seconds(cap) - start_seconds;
  profile->census_seconds += duration;
  schedule_census(cap, start_seconds, duration);
  errno = saved_errno;
}

bool rp_finish_heap_profile(RpCap *cap) {
  RpHeapProfile *profile = get_heap_profile(cap);
  if (has_hp_file(profile))
    rp_write_hp_sample(profile->hp_file.stream, get_mutator_seconds(cap), &profile->labels,
                       &(RpAddressMap){});
  return !profile->hp_file.stream || rp_close_output_file(&profile->hp_file);
}

void rp_free_heap_profile(RpHeapProfile *profile) {
  for (size_t i = 0; i < profile->sample_count; i++)
    free_sample(&profile->samples[i]);
  free_sample(&profile->peak);
  rp_vector_free(&profile->peak_retainers);
  rp_free_labels(&profile->labels);
  free(profile);
}
