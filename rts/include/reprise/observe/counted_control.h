// The fast paths of capture and resume with the profiler's counting: Note [Profiling].
#pragma once

#include "reprise/control/control.h"
#include "reprise/observe/profile.h"

// Counts a capture, and stops timing it. The continuation must have the flag RP_OBSERVED.
RP_INLINE void rp_count_capture(RpCap *cap, RpWord pointer, size_t words) {
  RpContinuation *continuation = (RpContinuation *)(pointer - RP_CONTINUATION_TAG);
  rp_count_continuation(cap, cap->active_counter, &continuation->info, words);
  rp_set_active_counter(cap, nullptr);
}

// `counter` is the header of `continuation`, and is active.
RP_INLINE void rp_count_resume_event(RpCap *cap, RpSiteCounter *counter,
                                     RpContinuation *continuation, bool consume) {
  counter->one_shot_count += consume;
  rp_count_continuation(cap, counter, &continuation->info, continuation->size_words);
}

RP_INLINE const RpSiteCounter *rp_count_resume(RpCap *cap, const RpWord *sp,
                                               RpContinuation *continuation, bool consume) {
  RpSiteCounter *counter = (RpSiteCounter *)continuation->info;
  rp_set_active_counter(cap, counter);
  rp_attribute_resume(cap, sp, counter->site, consume);
  rp_count_resume_event(cap, counter, continuation, consume);
  return counter;
}

RP_INLINE bool rp_capture_counted(RpCap *cap, RpWord **sp, RpWord **hp, RpWord tag,
                                  bool keep_prompt, RpWord *continuation) {
  RpWord shape;
  RpControlFrame *prompt =
      rp_find_inline_prompt(cap, *sp, tag, keep_prompt, cap->inline_limit_words[true], &shape);
  if (!prompt)
    return rp_capture_out_of_line(cap, sp, hp, tag, keep_prompt, continuation);
  size_t size_words = (size_t)((RpWord *)prompt - *sp);
  *continuation = rp_capture_shallow(cap, sp, hp, prompt, keep_prompt,
                                     shape | rp_pack_metadata(0, RP_OBSERVED, 0, 0));
  rp_count_capture(cap, *continuation, size_words);
  return true;
}

RP_INLINE bool rp_resume_counted(RpCap *cap, RpWord **sp, RpWord **hp, RpWord pointer,
                                 bool consume) {
  RpContinuation *continuation = (RpContinuation *)(pointer - RP_CONTINUATION_TAG);
  unsigned flags = RP_LOAD_ACQUIRE(continuation->flags) ^ RP_OBSERVED;
  if (RP_UNLIKELY(cap->is_parallel || !rp_can_resume_inline(cap, flags, consume)))
    return rp_resume_out_of_line(cap, sp, hp, continuation, consume);
  size_t size_words = continuation->size_words;
  const RpSiteCounter *counter = rp_count_resume(cap, *sp, continuation, consume);
  rp_resume_inline(cap, sp, hp, continuation, flags, consume);
  rp_end_resume(cap, counter, *sp + size_words);
  return true;
}
