#include "rts/thread/deadlock.h"

#include "rts/control/raise.h"
#include "rts/gc/trace.h"
#include "rts/thread/wait.h"

RP_SLOW_PATH void rp_track_thread(RpCap *cap, RpThread *thread) {
  thread->is_tracked = true;
  rp_vector_push(cap, &cap->local_scheduler->tracked_threads.pointers, (RpWord)thread);
}

// A thread that is blocked in throwTo is woken when its target is woken.
static bool is_deadlocked(const RpCollector *collector, const RpThread *thread) {
  return collector->major && thread->state != RP_THREAD_THROWING;
}

void rp_find_deadlocked_threads(RpCollector *collector, RpCap *owner) {
  RpScheduler *scheduler = rp_get_scheduler(owner);
  RpGenerationalList *list = &owner->local_scheduler->tracked_threads;
  RpVector *tracked = &list->pointers;
  size_t kept_count = rp_get_first_traced_index(collector, list->old_count);
  for (size_t i = kept_count; i < tracked->count; i++) {
    RpWord pointer = tracked->items[i];
    bool reached = rp_has_survived(collector, &pointer);
    if (rp_thread_has_finished((RpThread *)pointer))
      continue;
    // No object is scanned before the loop ends, so tracing one deadlocked thread cannot make
    // another appear reachable.
    rp_trace(collector, &pointer);
    if (!reached && is_deadlocked(collector, (RpThread *)pointer))
      rp_vector_push(collector->cap, &scheduler->deadlocked, pointer);
    tracked->items[kept_count++] = pointer;
  }
  tracked->count = kept_count;
  rp_trace_generational_list(collector, tracked->items, kept_count, &list->old_count);
}

static RpError get_deadlock_error(const RpThread *thread) {
  switch (thread->state) {
  case RP_THREAD_ON_MVAR:
  case RP_THREAD_READING_MVAR:
    return RP_ERROR_BLOCKED_ON_MVAR;
  case RP_THREAD_ON_STM:
    return RP_ERROR_BLOCKED_ON_STM;
  default:
    return RP_ERROR_NON_TERMINATION;
  }
}

void rp_break_deadlock(RpCap *cap, RpThread *thread) {
  RP_TRACE(cap, scheduler, "thread %" PRIu64 " is deadlocked", thread->id);
  RpWord exception = rp_make_error(cap, get_deadlock_error(thread));
  rp_raise_in_thread(cap, thread, exception, rp_take_if_blocked(cap, thread));
}

void rp_break_deadlocks(RpCap *cap) {
  RpVector *deadlocked = &rp_get_scheduler(cap)->deadlocked;
  for (size_t i = 0; i < deadlocked->count; i++)
    if (rp_thread_is_blocked((RpThread *)deadlocked->items[i]))
      rp_break_deadlock(cap, (RpThread *)deadlocked->items[i]);
  deadlocked->count = 0;
}
