// The profiler's internal state.
//
// Note [Profiling in parallel]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// Continuations move between capabilities, and their headers point to counters, so all capabilities
// share one profile. Its lock protects the counters, the tables, each origin's `site` and the
// header of each published continuation. With several capabilities, no capture or resume is counted
// inline. The lock is not held during the operation itself, which may overflow or thaw. Saving
// needs no lock, because it happens while no other capability runs.
#pragma once

#include "reprise/observe/profile_record.h"
#include "rts/base/address_map.h"
#include "rts/base/vector.h"
#include "rts/observe/observe.h"
#include "rts/observe/profile/profile.h"
#include "rts/observe/profile/sampler.h"
#include "rts/observe/profile/stack_summary.h"

enum { RP_MAX_TIMELINE_SAMPLES = 512 };

// The width of a site's number in the keys of tables.
enum { RP_SITE_BITS = 24 };

typedef struct RpFrameEntry {
  const RpInfo *info;
  RpWord overflows;
  RpWord repeated_overflows;
} RpFrameEntry;

// The resumes of one site's continuations at one source location.
typedef struct RpResumeEntry {
  const RpOrigin *origin;
  RpResumeRecord counts;
} RpResumeEntry;

// Fixed-size records, indexed by a key and numbered from 1.
typedef struct RpRecordTable {
  RpAddressMap numbers;
  RpVector words;
} RpRecordTable;

struct RpProfile {
  const char *path;
  RpLock lock;
  RpVector sites;             // of pointers from malloc, by number
  RpAddressMap frame_origins; // keyed by the frame's info table; each is from malloc
  RpAddressMap caller_sites;  // keyed by a site and the frame of its next caller
  RpAddressMap origin_ids;
  RpRecordTable resumes; // of RpResumeEntry
  RpRecordTable calls;   // of RpCallNode
  RpRecordTable frames;  // of RpFrameEntry
  RpRecordTable cells;   // of RpCell

  RpWord sampling_cost; // the total over all stack samples
  RpWord random_state;
  RpSiteCounter overhead_counter;
  RpSampler sampler;
  RpStackSummariser summariser;

  RpTimelineSample timeline[RP_MAX_TIMELINE_SAMPLES];
  size_t timeline_sample_count;
  double timeline_interval_seconds;
  double next_save_seconds;
};

RP_INLINE RpLocalProfile *rp_get_local_profile(const RpCap *cap) {
  return &cap->local_observers->profile;
}

// Waiting for the lock counts as the profiler's own time.
RP_INLINE void rp_lock_profile(RpCap *cap) {
  if (RP_LIKELY(!cap->is_parallel))
    return;
  RpSiteCounter *previous_counter = cap->active_counter;
  rp_set_active_counter(cap, &cap->profile->overhead_counter);
  rp_lock(cap, &cap->profile->lock);
  rp_set_active_counter(cap, previous_counter);
}

RP_INLINE void rp_unlock_profile(const RpCap *cap) {
  if (RP_UNLIKELY(cap->is_parallel))
    rp_unlock(cap, &cap->profile->lock);
}

// ---- tables.c. Adding a record to a table invalidates pointers to its other records.

uint32_t rp_intern_frame(RpCap *cap, const RpInfo *info);
RpFrameEntry *rp_get_frame_entry(const RpProfile *profile, uint32_t number);
uint32_t rp_intern_cell(RpCap *cap, RpCell prototype);
RpCell *rp_get_cell(const RpProfile *profile, uint32_t number);
uint32_t rp_intern_call(RpCap *cap, uint32_t parent, uint32_t frame);
RpCallNode *rp_get_call_node(const RpProfile *profile, uint32_t number);
uint32_t rp_intern_resume(RpCap *cap, const RpSite *site, const RpOrigin *origin);
void rp_free_record_table(RpRecordTable *table);

RP_INLINE RpResumeEntry *rp_get_resume_entry(const RpProfile *profile, uint32_t number) {
  return (RpResumeEntry *)profile->resumes.words.items + number - 1;
}

// ---- call_paths.c

// Activates the capture counter of the site for `origin` and the callers at cap->sp. `is_call` is
// whether `origin` is a call of a package. Takes the lock.
void rp_activate_site(RpCap *cap, RpOrigin *origin, bool is_call);

// ---- stack_sample.c

RP_INLINE RpPhase rp_get_counter_phase(const RpSiteCounter *counter) {
  RpSiteCounterKind kind = (RpSiteCounterKind)(counter - counter->site->counters);
  if (kind == RP_COUNTER_CAPTURE)
    return RP_PHASE_CAPTURE;
  return kind == RP_COUNTER_THAW ? RP_PHASE_THAW : RP_PHASE_RESUME;
}

RP_INLINE RpWord rp_get_total_weight(const RpSiteCounter *counter) {
  return counter->weight_limit - (RpWord)(counter->sample_countdown >> 32);
}

RP_INLINE RpWord rp_get_event_count(const RpSiteCounter *counter) {
  return counter->earlier_events + (uint32_t)counter->sample_countdown;
}

// ---- resumes.c

// Replaces rp_resume_profiled when there are several capabilities.
void rp_resume_profiled_in_parallel(RpCap *cap, RpContinuation *continuation, bool consume);

// ---- save.c

bool rp_save_profile(RpCap *cap, bool complete);

// ---- packages.c

// Returns an origin that stands for a call that has no record, and that returns to `info`. If
// `info` is NULL, the origin has no position.
RpOrigin *rp_get_frame_origin(RpCap *cap, const RpInfo *info);

// Returns NULL unless a call was recorded while `frame` was the top frame.
RP_INLINE const RpCallRecord *rp_find_call_record(RpCap *cap, const RpWord *frame) {
  const RpCallRecord *record = rp_get_call_record(cap, frame);
  return record->stamp == rp_make_stack_stamp(frame, *frame) ? record : nullptr;
}

// The instrumented version of the code of rp_continuation_info.
RP_CODE(rp_call_profiled_continuation);
// `continuation` must have the flag RP_OBSERVED.
void rp_resume_profiled(RpCap *cap, RpContinuation *continuation, bool consume);
