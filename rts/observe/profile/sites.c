// Counting for sites on the slow paths.
#include "rts/observe/profile/state.h"

static void count_freeze(RpCap *cap, RpChunk *chunk, bool copied) {
  // Frames that an asynchronous exception freezes have no site.
  RpSite *site = cap->active_counter ? cap->active_counter->site : nullptr;
  chunk->info = site ? &site->counters[RP_COUNTER_THAW].info : &rp_chunk_info;
  if (site && copied)
    rp_vector_push(cap, &rp_get_local_profile(cap)->copied_chunks, (RpWord)chunk);
}

void rp_profile_end_capture(RpCap *cap, RpWord continuation, size_t words) {
  if (continuation) {
    ((RpContinuation *)rp_untag(continuation))->flags |= RP_OBSERVED;
    rp_lock_profile(cap);
    rp_count_capture(cap, continuation, words);
    rp_unlock_profile(cap);
  }
  rp_get_local_profile(cap)->copied_chunks.count = 0;
  rp_set_active_counter(cap, nullptr);
}

static void count_overflow(RpCap *cap, bool is_repeated) {
  // Skip the runtime's own frames, which do not identify a source location.
  const RpWord *end = (RpWord *)rp_get_underflow_frame(cap->chunk);
  const RpWord *frame = cap->sp;
  while (frame < end && rp_get_return_target(frame)->kind > RP_FRAME)
    frame += rp_get_frame_words(frame);
  const RpInfo *info = rp_get_return_target(frame < end ? frame : cap->sp);
  rp_lock_profile(cap);
  RpFrameEntry *entry = rp_get_frame_entry(cap->profile, rp_intern_frame(cap, info));
  entry->overflows++;
  entry->repeated_overflows += is_repeated;
  rp_unlock_profile(cap);
}

static void start_timing_thaw(RpCap *cap) {
  rp_set_active_counter(cap, rp_get_thaw_counter((const RpThawFrame *)cap->sp));
}

static void stop_timing_thaw(RpCap *cap) {
  rp_set_active_counter(cap, nullptr);
}

static void count_thaw(RpCap *cap, const RpThawFrame *thaw, size_t size_words) {
  RpSiteCounter *counter = rp_get_thaw_counter(thaw);
  if (!counter)
    return;
  rp_lock_profile(cap);
  if (rp_count_event(counter, size_words))
    rp_sample_thaw(cap, thaw, size_words);
  rp_unlock_profile(cap);
}

static void count_relink(RpCap *cap, const RpThawFrame *thaw) {
  RpSiteCounter *counter = rp_get_thaw_counter(thaw);
  if (!counter)
    return;
  rp_lock_profile(cap);
  counter->one_shot_count++;
  rp_unlock_profile(cap);
}

void rp_add_profile_callbacks(RpEventListener *listener, bool is_parallel) {
  listener->on_task_entered = rp_select_owner_clock;
  listener->before_stack_overflow = count_overflow;
  listener->on_frames_moved = rp_profile_move_call_records;
  listener->resume = is_parallel ? rp_resume_profiled_in_parallel : rp_resume_profiled;
  listener->on_chunk_frozen = count_freeze;
  listener->before_thaw = start_timing_thaw;
  listener->after_thaw = stop_timing_thaw;
  listener->on_frames_thawed = count_thaw;
  listener->on_chunk_relinked = count_relink;
}
