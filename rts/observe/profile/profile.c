// Starting and finishing a profile, and its timeline.
#include <errno.h>
#include <stdlib.h>

#include "reprise/base/failure.h"
#include "rts/heap/heap.h"
#include "rts/observe/profile/state.h"
#include "rts/observe/statistics.h"

// The profile is saved periodically, so that a killed program leaves one. The run time grows by
// this factor between saves, so saving takes a decreasing share of the time.
static const double save_growth_factor = 1.25;
static const double min_save_interval_seconds = 0.1;

static void downsample_timeline(RpProfile *profile) {
  profile->timeline_sample_count /= 2;
  for (size_t i = 0; i < profile->timeline_sample_count; i++)
    profile->timeline[i] = profile->timeline[2 * i];
  profile->timeline_interval_seconds =
      profile->timeline[profile->timeline_sample_count - 1].seconds /
      (double)profile->timeline_sample_count;
}

static void add_timeline_sample(RpCap *cap, double seconds) {
  RpProfile *profile = cap->profile;
  if (profile->timeline_sample_count == RP_MAX_TIMELINE_SAMPLES)
    downsample_timeline(profile);
  profile->timeline[profile->timeline_sample_count++] = (RpTimelineSample){
      seconds, rp_get_heap_used_bytes(cap->runtime), rp_read_statistics(cap).words_copied};
}

static void sample_timeline(RpCap *cap) {
  RpProfile *profile = cap->profile;
  double seconds = rp_get_run_seconds(cap);
  size_t count = profile->timeline_sample_count;
  if (!count ||
      seconds >= profile->timeline[count - 1].seconds + profile->timeline_interval_seconds)
    add_timeline_sample(cap, seconds);
  if (seconds < profile->next_save_seconds || rp_sampler_predates_fork(&profile->sampler))
    return;
  profile->next_save_seconds = seconds * save_growth_factor + min_save_interval_seconds;
  int saved_errno = errno;
  rp_save_profile(cap, false);
  errno = saved_errno;
}

void rp_profile_start(RpCap *cap, const char *path) {
  RpProfile *profile = calloc(1, sizeof(RpProfile));
  if (!profile)
    rp_fail_out_of_memory(cap);
  profile->path = path;
  profile->next_save_seconds = min_save_interval_seconds;
  cap->profile = profile;
  sample_timeline(cap);
  rp_sampler_start(&profile->sampler, cap);
}

void rp_profile_begin_collection(RpCap *cap) {
  RP_STORE_RELAXED(cap->profile->sampler.is_collecting, true);
  sample_timeline(cap);
  RP_FOR_EACH_CAPABILITY(each, cap->runtime) {
    rp_get_local_profile(each)->sp_before_collection = each->sp;
  }
}

void rp_profile_end_collection(RpCap *cap) {
  RP_FOR_EACH_CAPABILITY(each, cap->runtime) {
    const RpWord *old_sp = rp_get_local_profile(each)->sp_before_collection;
    if (each->chunk && each->sp != old_sp)
      rp_profile_move_call_records(each, old_sp, (RpWord *)rp_get_underflow_frame(each->chunk));
  }
  RP_STORE_RELAXED(cap->profile->sampler.is_collecting, false);
}

bool rp_profile_finish(RpCap *cap) {
  if (rp_sampler_predates_fork(&cap->profile->sampler))
    return true;
  rp_sampler_stop(&cap->profile->sampler);
  add_timeline_sample(cap, rp_get_run_seconds(cap));
  return rp_save_profile(cap, true);
}

void rp_profile_free(RpCap *cap) {
  RpProfile *profile = cap->profile;
  RP_FOR_EACH_CAPABILITY(each, cap->runtime) {
    rp_vector_free(&rp_get_local_profile(each)->copied_chunks);
  }
  for (size_t i = 0; i < profile->sites.count; i++)
    free((void *)profile->sites.items[i]);
  rp_vector_free(&profile->sites);
  for (size_t i = 0; i < profile->frame_origins.capacity; i++)
    if (profile->frame_origins.entries[i].key)
      free((void *)profile->frame_origins.entries[i].value);
  rp_map_free(&profile->frame_origins);
  rp_map_free(&profile->caller_sites);
  rp_map_free(&profile->origin_ids);
  rp_free_record_table(&profile->resumes);
  rp_free_record_table(&profile->calls);
  rp_free_record_table(&profile->frames);
  rp_free_record_table(&profile->cells);
  rp_vector_free(&profile->summariser.pending_ranges);
  free(profile);
}
