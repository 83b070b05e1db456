#include "rts/thread/steal.h"

#include "rts/base/clock.h"
#include "rts/base/sizes.h"
#include "rts/thread/switch.h"

enum {
  SEARCH_NS = 50 * 1000,
  PROBE_PERIOD_NS = 4 * 1000,
  // Bounds the time that one request takes from the victim.
  MAX_SCANNED_THREADS = 256,
};

static unsigned count_enabled(const RpCap *cap) {
  return RP_LOAD_RELAXED(rp_get_scheduler(cap)->enabled_count);
}

static void push_to_inbox(RpCap *cap, RpCap *target, RpThread *thread) {
  RP_TRACE(cap, scheduler, "thread %" PRIu64 " moves to capability %u", thread->id, target->index);
  RpThread **inbox = &target->local_scheduler->inbox;
  RP_STORE_RELAXED(thread->capability, target->index);
  RpThread *next = RP_LOAD_RELAXED(*inbox);
  do
    rp_set_link(cap, &thread->links.next, next);
  while (
      !__atomic_compare_exchange_n(inbox, &next, thread, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
}

static void notify_receiver(RpCap *target) {
  rp_request_safepoint(target, RP_REQUEST_SAFEPOINT);
  rp_wake_capability(target);
}

bool rp_assign_capability_slow_path(RpCap *cap, RpThread *thread) {
  unsigned index = cap->index;
  if (thread->call)
    index = thread->home;
  else if (thread->pinned || index >= count_enabled(cap))
    index = (thread->pinned ? thread->home : index) % count_enabled(cap);
  if (index == cap->index) {
    RP_STORE_RELAXED(thread->capability, index);
    return true;
  }
  push_to_inbox(cap, cap->runtime->caps[index], thread);
  notify_receiver(cap->runtime->caps[index]);
  return false;
}

void rp_receive_threads(RpCap *cap) {
  RpThread **inbox = &cap->local_scheduler->inbox;
  if (!RP_LOAD_RELAXED(*inbox))
    return;
  RpThread *last = __atomic_exchange_n(inbox, nullptr, __ATOMIC_ACQUIRE);
  RpThread *first = nullptr;
  for (RpThread *thread = last, *older; thread; first = thread, thread = older) {
    older = (RpThread *)thread->links.next;
    rp_set_link(cap, &thread->links.next, first);
  }
  rp_splice_run_queue(cap, first, last);
}

void rp_set_idle(RpCap *cap, bool is_idle) {
  bool *flag = &cap->local_scheduler->is_idle;
  is_idle = is_idle && cap->is_parallel && cap->index < count_enabled(cap);
  if (RP_LOAD_RELAXED(*flag) != is_idle &&
      __atomic_exchange_n(flag, is_idle, __ATOMIC_RELAXED) != is_idle)
    __atomic_fetch_add(&rp_get_scheduler(cap)->idle_count, is_idle ? 1 : -1U, __ATOMIC_RELAXED);
}

// Removes threads from `*list` up to the first that has not finished, and returns it, or NULL.
static RpThread *pop_live_thread(RpThread **list) {
  while (*list) {
    RpThread *thread = *list;
    *list = (RpThread *)thread->links.next;
    thread->links.next = nullptr;
    if (!rp_thread_has_finished(thread))
      return thread;
  }
  return nullptr;
}

// Sends every other thread that can move to `target`. Returns whether there was one.
static bool transfer_threads(RpCap *cap, RpCap *target) {
  RpThread *rest = cap->first_runnable;
  RpThread *last = cap->last_runnable;
  size_t movable_count = 0;
  RP_STORE_RELAXED(cap->first_runnable, nullptr);
  RpLock *lock = rp_lock_object(cap, cap);
  RpThread *thread;
  for (size_t i = 0; i < MAX_SCANNED_THREADS && (thread = pop_live_thread(&rest)); i++) {
    if (thread->call || thread->pinned || movable_count++ % 2) {
      rp_splice_run_queue(cap, thread, thread);
      continue;
    }
    // The flag is cleared first, because the target may finish the thread and become idle again at
    // once.
    if (movable_count == 1)
      rp_set_idle(target, false);
    push_to_inbox(cap, target, thread);
  }
  rp_unlock_wait(lock);
  if (rest)
    rp_splice_run_queue(cap, rest, last);
  if (movable_count)
    notify_receiver(target);
  return movable_count;
}

void rp_share_threads(RpCap *cap) {
  for (unsigned i = 1, count = count_enabled(cap); i <= count && cap->first_runnable; i++) {
    RpCap *target = cap->runtime->caps[(cap->index + i) % count];
    if (target == cap || !RP_LOAD_RELAXED(target->local_scheduler->is_idle))
      continue;
    if (!transfer_threads(cap, target))
      return;
  }
}

bool rp_must_migrate(const RpCap *cap) {
  return cap->index >= count_enabled(cap) && !cap->thread->call;
}

void rp_migrate_threads(RpCap *cap) {
  if (cap->index < count_enabled(cap))
    return;
  RpThread *rest = cap->first_runnable;
  RP_STORE_RELAXED(cap->first_runnable, nullptr);
  RpLock *lock = rp_lock_object(cap, cap);
  for (RpThread *thread; (thread = pop_live_thread(&rest));)
    rp_make_runnable(cap, thread);
  rp_unlock_wait(lock);
}

void rp_probe_victim(RpCap *victim, RpWord *switch_count) {
  const RpThread *first = RP_LOAD_RELAXED(victim->first_runnable);
  RpWord previous_count = *switch_count;
  *switch_count = RP_LOAD_RELAXED(victim->switch_count);
  if (first && (*switch_count == previous_count || first != RP_LOAD_RELAXED(victim->last_runnable)))
    rp_request_safepoint(victim, RP_REQUEST_THREADS);
}

static bool needs_attention(const RpCap *cap) {
  return RP_LOAD_RELAXED(cap->local_scheduler->inbox) || rp_has_waiting_task(cap) ||
         rp_is_world_stopping(cap) || rp_signal_is_posted(&rp_get_scheduler(cap)->signals);
}

// Returns whether any other capability is running threads.
static bool probe_victims(const RpCap *cap, RpWord *switch_counts) {
  bool has_victim = false;
  RP_FOR_EACH_CAPABILITY(victim, cap->runtime) {
    const RpLocalScheduler *local = victim->local_scheduler;
    if (victim == cap || RP_LOAD_RELAXED(local->is_idle) || !RP_LOAD_RELAXED(victim->task))
      continue;
    has_victim = true;
    rp_probe_victim(victim, &switch_counts[victim->index]);
  }
  return has_victim;
}

bool rp_search_for_work(RpCap *cap) {
  RpWord switch_counts[RP_MAX_CAPABILITIES] = {};
  RpWord now_ns = rp_read_clock_ns(CLOCK_MONOTONIC);
  RpWord end_ns = now_ns + SEARCH_NS;
  unsigned attempt_count = 0;
  while (cap->index < count_enabled(cap) && now_ns < end_ns) {
    rp_set_idle(cap, true);
    if (rp_start_spark_thread(cap))
      return true;
    if (!probe_victims(cap, switch_counts))
      break;
    for (RpWord probe_ns = now_ns + PROBE_PERIOD_NS; now_ns < probe_ns;
         now_ns = rp_read_clock_ns(CLOCK_MONOTONIC)) {
      if (needs_attention(cap))
        return true;
      rp_back_off(cap, &attempt_count);
    }
  }
  rp_set_idle(cap, true);
  return needs_attention(cap);
}

RpCap *rp_find_sleeping_capability(const RpRuntime *runtime) {
  RpCap *sleeping = nullptr;
  for (unsigned i = RP_LOAD_ACQUIRE(runtime->scheduler->enabled_count); i--;) {
    RpCap *cap = runtime->caps[i];
    if (!RP_LOAD_RELAXED(cap->local_scheduler->is_idle))
      continue;
    if (RP_LOAD_RELAXED(cap->task))
      return nullptr;
    sleeping = cap;
  }
  return sleeping;
}
