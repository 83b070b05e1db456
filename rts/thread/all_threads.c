#include "rts/thread/all_threads.h"

#include <time.h>

#include "rts/control/raise.h"
#include "rts/stm/transaction.h"
#include "rts/thread/call.h"
#include "rts/thread/wait.h"

// Long enough for a parked capability to notice that the world has restarted.
enum { RETRY_DELAY_NS = 200 * 1000 };

static void add_unless_tracked(RpCap *cap, RpVector *threads, RpThread *thread) {
  if (thread && !thread->is_tracked && !rp_thread_has_finished(thread))
    rp_vector_push(cap, threads, (RpWord)thread);
}

// A thread is running, runnable, in a foreign call, or blocked and so tracked: Note [Deadlock].
static void add_capability_threads(RpCap *cap, const RpCap *owner, RpVector *threads) {
  const RpVector *tracked = &owner->local_scheduler->tracked_threads.pointers;
  for (size_t i = 0; i < tracked->count; i++)
    if (!rp_thread_has_finished((RpThread *)tracked->items[i]))
      rp_vector_push(cap, threads, tracked->items[i]);
  add_unless_tracked(cap, threads, owner->thread);
  for (RpThread *next = owner->first_runnable; next; next = (RpThread *)next->links.next)
    add_unless_tracked(cap, threads, next);
  for (RpThread *next = owner->local_scheduler->inbox; next; next = (RpThread *)next->links.next)
    add_unless_tracked(cap, threads, next);
  RP_FOR_EACH_CALL(call, owner) {
    add_unless_tracked(cap, threads, call->caller);
  }
}

void rp_find_live_threads(RpCap *cap, RpVector *threads) {
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    add_capability_threads(cap, owner, threads);
  }
}

// The running thread takes over the innermost call of its task, so that its end is the call's.
static void take_over_call(RpCap *cap) {
  RpCall *call = cap->task->call;
  if (cap->thread->call || !call || call->has_finished)
    return;
  call->thread->call = nullptr;
  call->thread = cap->thread;
  call->thread->call = call;
  call->thread->home = cap->index;
}

static bool can_kill(const RpCap *cap, const RpThread *thread) {
  return thread != cap->runtime->caps[thread->capability]->thread &&
         thread->state != RP_THREAD_IN_FOREIGN_CALL && !rp_thread_has_finished(thread);
}

// Returns whether `owner` has a running thread. That thread then ends as soon as it continues, or
// else a later call unwinds it.
static bool unwind_running_thread(RpCap *owner, RpWord exception) {
  if (owner->thread && owner->local_scheduler->may_unwind) {
    owner->thread->call = nullptr;
    rp_restart_if_doomed(owner);
    while (rp_raise_async(owner, exception))
      continue;
  }
  return owner->thread;
}

// Each raise unwinds to a handler, which is never scheduled. Unwinding suspends the thunks that the
// thread was evaluating, so the surviving thread can still force them. Returns whether some thread
// is still running on another capability.
static bool kill_stopped_threads(RpCap *cap) {
  RpVector threads = {};
  rp_find_live_threads(cap, &threads);
  RpWord exception = rp_make_error(cap, RP_ERROR_OTHER);
  for (size_t i = 0; i < threads.count; i++) {
    RpThread *thread = (RpThread *)threads.items[i];
    if (can_kill(cap, thread))
      thread->call = nullptr;
    while (can_kill(cap, thread))
      rp_raise_in_thread(cap, thread, exception, rp_take_if_blocked(cap, thread));
  }
  rp_vector_free(&threads);
  bool has_running_thread = false;
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    has_running_thread |= owner != cap && unwind_running_thread(owner, exception);
  }
  return has_running_thread;
}

void rp_kill_other_threads(RpCap *cap) {
  for (bool is_done = false; !is_done;) {
    rp_stop_world(cap);
    take_over_call(cap);
    is_done = !kill_stopped_threads(cap);
    rp_restart_world(cap);
    if (!is_done)
      nanosleep(&(struct timespec){.tv_nsec = RETRY_DELAY_NS}, nullptr);
  }
}
