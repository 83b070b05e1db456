// Counting for uninstrumented code: packages, and the entry code of continuations. See
// Note [Sites in packages] in reprise/observe/profile.h.
#include <stdlib.h>
#include <string.h>

#include "reprise/base/failure.h"
#include "rts/control/resume.h"
#include "rts/observe/profile/state.h"
#include "rts/stack/walk.h"

enum { MAX_FRAMES_TO_CALLER = 256 };

RpOrigin *rp_get_frame_origin(RpCap *cap, const RpInfo *info) {
  static const RpInfo unknown = {.name = ""};
  info = info ?: &unknown;
  const RpWord *existing = rp_map_find(&cap->profile->frame_origins, (RpWord)info);
  if (existing)
    return (RpOrigin *)*existing;
  RpOrigin *origin = malloc(sizeof(RpOrigin));
  if (!origin)
    rp_fail_out_of_memory(cap);
  *origin = (RpOrigin){.source = rp_get_source(info)};
  rp_map_insert(cap, &cap->profile->frame_origins, (RpWord)info, (RpWord)origin);
  return origin;
}

// The call record almost always belongs to the top frame, or is below a few frames of the package.
RP_INLINE const RpCallRecord *find_shallow_call_record(RpCap *cap) {
  enum { MAX_SHALLOW_FRAMES = 8 };
  const RpCallRecord *newest = nullptr;
  const RpWord *frame = cap->sp;
#pragma GCC unroll 1
  for (int i = 0; i < MAX_SHALLOW_FRAMES; i++) {
    const RpCallRecord *record = rp_find_call_record(cap, frame);
    if (record && (!newest || record->id > newest->id))
      newest = record;
    const RpInfo *info = rp_get_frame_info(frame);
    if (RP_LIKELY(info->profiled || info->kind != RP_FRAME))
      break;
    frame += info->size_words;
  }
  return newest;
}

// Returns NULL if `frame` does not identify the package's caller.
static RpOrigin *find_origin_at_frame(RpCap *cap, const RpWord *frame) {
  const RpCallRecord *record = rp_find_call_record(cap, frame);
  if (record)
    return record->origin;
  const RpInfo *info = rp_get_frame_info(frame);
  return info->profiled ? rp_get_frame_origin(cap, info) : nullptr;
}

static RP_SLOW_PATH RpOrigin *find_deep_origin(RpCap *cap) {
  RpOrigin *origin = nullptr;
  rp_lock_profile(cap);
  RpWalk walk = rp_walk_stack(cap);
  const RpWord *frame;
  for (int i = 0; !origin && i < MAX_FRAMES_TO_CALLER && (frame = rp_walk_next(&walk)); i++)
    origin = find_origin_at_frame(cap, frame);
  rp_walk_end(&walk);
  origin = origin ?: rp_get_frame_origin(cap, nullptr);
  rp_unlock_profile(cap);
  return origin;
}

RP_INLINE void find_site(RpCap *cap) {
  const RpCallRecord *record = find_shallow_call_record(cap);
  rp_activate_site(cap, RP_LIKELY(record) ? record->origin : find_deep_origin(cap), true);
}

RP_SLOW_PATH void rp_find_site(RpCap *cap) {
  find_site(cap);
}

RP_SLOW_PATH void rp_capture_for_package(RpCap *cap, RpWord tag, bool keep_prompt) {
  find_site(cap);
  RpWord *sp = cap->sp;
  RpWord *hp = cap->hp;
  rp_capture_counted(cap, &sp, &hp, tag, keep_prompt, &cap->continuation);
  rp_save_sp_hp(cap, &sp, &hp);
}

void rp_profile_move_call_records(RpCap *cap, const RpWord *old_sp, const RpWord *end) {
  RpCallRecord records[RP_CALL_RECORDS];
  memcpy(records, cap->call_records, sizeof records);
  const RpWord *frame = cap->sp;
  for (int i = 0; i < RP_CALL_RECORDS && frame < end; i++, frame += rp_get_frame_words(frame)) {
    const RpWord *old = old_sp + (frame - cap->sp);
    const RpCallRecord *record = &records[rp_get_call_record(cap, old) - cap->call_records];
    if (record->stamp == rp_make_stack_stamp(old, *frame))
      *rp_get_call_record(cap, frame) =
          (RpCallRecord){rp_make_stack_stamp(frame, *frame), record->origin, record->id};
  }
}

void rp_resume_profiled(RpCap *cap, RpContinuation *continuation, bool consume) {
  size_t size_words = continuation->size_words;
  unsigned flags = continuation->flags ^ RP_OBSERVED;
  const RpSiteCounter *counter = rp_count_resume(cap, cap->sp, continuation, consume);
  if (RP_LIKELY(rp_can_resume_inline(cap, flags, consume)))
    rp_resume_inline(cap, &cap->sp, &cap->hp, continuation, flags, consume);
  else
    rp_resume_general_case(cap, continuation, consume);
  rp_end_resume(cap, counter, cap->sp + size_words);
}

RP_DEFINE_CONTINUATION_ENTRY(rp_call_profiled_continuation, rp_resume_counted)
