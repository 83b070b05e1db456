// Recording a profile: Note [Profiling] in reprise/observe/profile.h. Except for rp_profile_start,
// these functions require cap->profile.
#pragma once

#include "reprise/observe/counted_control.h"
#include "rts/control/frames.h"
#include "rts/observe/allocation_sampler.h"

// The profile is written to `path` periodically and at exit.
void rp_profile_start(RpCap *cap, const char *path);
// Returns false, with errno set, if the profile cannot be written.
bool rp_profile_finish(RpCap *cap);
void rp_profile_free(RpCap *cap);

void rp_add_profile_callbacks(RpEventListener *listener, bool is_parallel);

// Performs a capture for code that has not activated a site's counter.
RP_SLOW_PATH void rp_capture_for_package(RpCap *cap, RpWord tag, bool keep_prompt);

// Called after a slow-path capture whose counter is active. `continuation` is 0 if the capture
// failed.
void rp_profile_end_capture(RpCap *cap, RpWord continuation, size_t words);

// Returns the thaw counter of the site that froze the frames, or NULL if there is no such site.
RP_INLINE RpSiteCounter *rp_get_thaw_counter(const RpThawFrame *thaw) {
  return thaw->chunk->info == &rp_chunk_info ? nullptr : (RpSiteCounter *)thaw->chunk->info;
}

RP_SLOW_PATH void rp_sample_thaw(RpCap *cap, const RpThawFrame *thaw, size_t words);

// Called after the frames from cap->sp to `end` have been moved there from `old_sp`.
void rp_profile_move_call_records(RpCap *cap, const RpWord *old_sp, const RpWord *end);

// Note [Call stack samples].
void rp_record_allocation_sample(RpCap *cap, RpExecutionPoint allocator);
void rp_record_time_sample_if_due(RpCap *cap, RpExecutionPoint point);

// These bracket a collection and its census. The first adds a timeline sample and saves the
// profile, if either is due.
void rp_profile_begin_collection(RpCap *cap);
void rp_profile_end_collection(RpCap *cap);
