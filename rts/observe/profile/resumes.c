// Attributing each resume to a source location of the program.
//
// Profiled code stores a call record before it resumes, calls another module or calls an unknown
// function that may be a continuation: Note [Sites in packages]. The resume belongs to the newest
// record between the top of the stack and the first frame of the program.
#include "rts/control/resume.h"
#include "rts/observe/profile/state.h"

enum { MAX_FRAMES_READ = 32 };

RP_INLINE const RpOrigin *find_resume_origin(RpCap *cap, const RpWord *frame) {
  const RpCallRecord *newest = nullptr;
  const RpInfo *info = nullptr;
  for (int i = 0; i < MAX_FRAMES_READ; i++) {
    const RpCallRecord *record = rp_find_call_record(cap, frame);
    // A call that captured has left its record on a frame that the package may push again.
    if (record && !record->origin->site && (!newest || record->id > newest->id))
      newest = record;
    if (newest && newest->id == cap->next_call_record_id)
      break;
    info = rp_get_frame_info(frame);
    if (info->profiled || info->kind == RP_STOP_FRAME)
      break;
    frame = info->kind == RP_UNDERFLOW_FRAME
                ? rp_get_chunk_top(((const RpUnderflowFrame *)frame)->older)
                : frame + rp_get_frame_words(frame);
  }
  return newest ? newest->origin : rp_get_frame_origin(cap, info->profiled ? info : nullptr);
}

RP_INLINE void add_resume(RpCap *cap, const RpOrigin *origin, RpSite *site, bool consume) {
  if (RP_UNLIKELY(site->cached_resume_origin != origin)) {
    site->cached_resume_origin = origin;
    site->cached_resume = rp_intern_resume(cap, site, origin);
  }
  RpResumeRecord *counts = &rp_get_resume_entry(cap->profile, site->cached_resume)->counts;
  counts->resumes++;
  counts->one_shot_resumes += consume;
}

void rp_attribute_resume(RpCap *cap, const RpWord *sp, RpSite *site, bool consume) {
  add_resume(cap, find_resume_origin(cap, sp), site, consume);
}

// Counting follows the resume. A resume that loses a race must not be counted, and must not sample
// chunks that the winner is running in place.
void rp_resume_profiled_in_parallel(RpCap *cap, RpContinuation *continuation, bool consume) {
  rp_lock_profile(cap);
  const RpOrigin *origin = find_resume_origin(cap, cap->sp);
  rp_set_active_counter(cap, (RpSiteCounter *)continuation->info);
  rp_unlock_profile(cap);
  RpWord resumes_before = cap->statistics.resumes;
  rp_resume_general_case(cap, continuation, consume);
  if (cap->statistics.resumes == resumes_before) {
    rp_set_active_counter(cap, nullptr);
    return;
  }
  rp_lock_profile(cap);
  RpSiteCounter *counter = (RpSiteCounter *)continuation->info;
  rp_set_active_counter(cap, counter);
  add_resume(cap, origin, counter->site, consume);
  rp_count_resume_event(cap, counter, continuation, consume);
  rp_unlock_profile(cap);
  rp_end_resume(cap, counter, cap->sp + continuation->size_words);
}
