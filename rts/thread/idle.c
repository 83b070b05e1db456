#include "rts/thread/idle.h"

#include <sys/stat.h>

#include "rts/base/sizes.h"
#include "rts/heap/ownership.h"
#include "rts/thread/call.h"
#include "rts/thread/deadlock.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/sleep.h"
#include "rts/thread/steal.h"
#include "rts/thread/switch.h"

// While some threads wait for external events, others may be deadlocked. Detecting them needs a
// major collection. The interval between idle collections is at least the idle period, and at least
// this multiple of the last collection's duration.
enum { IDLE_COLLECTION_INTERVAL_FACTOR = 100 };

// Code on another task may close the descriptor that wakes the poller.
enum { MAX_CONCURRENT_SLEEP_NS = 1000 * 1000 * 1000 };

// With -I0, closed descriptors are still detected at the default interval.
static RpWord get_idle_period_ns(const RpCap *cap) {
  return cap->runtime->options.idle_period_ns ?: RP_DEFAULT_IDLE_PERIOD_NS;
}

// Returns a number that changes whenever a thread runs, and is not 0.
static RpWord count_switches(const RpRuntime *runtime) {
  RpWord count = 1;
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    count += RP_LOAD_RELAXED(cap->switch_count);
  }
  return count;
}

// Returns the thread of the newest call that is blocked, or NULL. No other capability may be
// running.
static RpThread *find_blocked_call_thread(const RpRuntime *runtime) {
  for (unsigned i = runtime->cap_count; i--;) {
    RP_FOR_EACH_CALL(call, runtime->caps[i]) {
      if (call->thread && rp_thread_is_blocked(call->thread))
        return call->thread;
    }
  }
  return nullptr;
}

// Whether an OS thread that the runtime does not know might call in. The directory has a link for
// each OS thread, and two more.
static bool may_receive_callback(const RpScheduler *scheduler) {
  struct stat status;
  nlink_t known_count = 1 + scheduler->timer.started;
  for (const RpTask *task = scheduler->tasks.first; task; task = task->next)
    known_count += task->kind == RP_WORKER_TASK || task->call;
  return RP_LOAD_RELAXED(scheduler->has_entry_points) && stat("/proc/self/task", &status) == 0 &&
         status.st_nlink > known_count + 2;
}

static void collect_while_idle(RpCap *cap, bool expects_event) {
  RpScheduler *scheduler = rp_get_scheduler(cap);
  RpWord started_ns = rp_get_time_ns(cap);
  if (!expects_event || cap->runtime->options.idle_period_ns)
    rp_collect_at_safepoint(cap, true);
  rp_wake_closed_descriptor_waiters(cap);
  RpWord now_ns = rp_get_time_ns(cap);
  rp_lock_tasks(cap->runtime);
  scheduler->collected_activity = count_switches(cap->runtime);
  scheduler->idle_collection_at_ns =
      now_ns +
      rp_max(get_idle_period_ns(cap), (now_ns - started_ns) * IDLE_COLLECTION_INTERVAL_FACTOR);
  rp_unlock_tasks(cap->runtime);
}

// The object that the thread waits for is reachable, but only from code that will never run.
static void break_reachable_deadlock(RpCap *cap, RpWord activity) {
  rp_stop_world(cap);
  RpThread *thread = find_blocked_call_thread(cap->runtime);
  if (thread && count_switches(cap->runtime) == activity)
    rp_break_deadlock(cap, thread);
  rp_restart_world(cap);
}

typedef enum IdleAction {
  RETRY,
  SLEEP,
  POLL,
  COLLECT,
  COLLECT_FOR_DEADLOCK,
  BREAK_DEADLOCK
} IdleAction;

// The caller holds the lock of RpTasks. Sets the poller's `*deadline_ns`.
static IdleAction choose_idle_action(RpCap *cap, RpWord *deadline_ns) {
  RpRuntime *runtime = cap->runtime;
  RpScheduler *scheduler = runtime->scheduler;
  if (rp_has_pending_work(cap) || rp_has_waiting_task(cap))
    return RETRY;
  RpWord now_ns = rp_get_time_ns(cap);
  if (!scheduler->idle_collection_at_ns)
    scheduler->idle_collection_at_ns = now_ns + get_idle_period_ns(cap);
  IdleAction wait_action = scheduler->tasks.poller ? SLEEP : POLL;
  *deadline_ns = now_ns + get_idle_period_ns(cap);
  if (scheduler->tasks.owned_count > 1)
    return rp_has_event_waiters(scheduler) ? wait_action : SLEEP;
  bool expects_event = rp_has_event_waiters(scheduler) ||
                       RP_LOAD_RELAXED(scheduler->detached_call_count) ||
                       !find_blocked_call_thread(runtime);
  if (count_switches(runtime) != scheduler->collected_activity) {
    *deadline_ns = scheduler->idle_collection_at_ns;
    return !expects_event ? COLLECT_FOR_DEADLOCK : now_ns >= *deadline_ns ? COLLECT : wait_action;
  }
  if (expects_event || rp_has_signal_action(&scheduler->signals))
    *deadline_ns = RP_NO_DEADLINE;
  else if (!may_receive_callback(scheduler))
    return BREAK_DEADLOCK;
  return wait_action;
}

// A thread may arrive while the capability is being released. The caller holds the lock.
static void release_idle_capability(RpCap *cap) {
  rp_pass_capability(cap, nullptr);
  if (!cap->task && rp_has_pending_work(cap))
    rp_dispatch_capability(cap);
}

// The caller holds the lock, which this function releases.
static void poll_for_events(RpCap *cap, RpWord deadline_ns) {
  RpRuntime *runtime = cap->runtime;
  RpScheduler *scheduler = runtime->scheduler;
  RpTasks *tasks = &scheduler->tasks;
  RpTask *task = cap->task;
  bool was_last = tasks->owned_count == 1;
  bool has_other_tasks = tasks->first;
  tasks->poller = task;
  tasks->poller_has_deadline = deadline_ns != RP_NO_DEADLINE;
  rp_unlock_tasks(runtime);
  RpWord timeout_ns = rp_begin_await(cap, deadline_ns);
  if (has_other_tasks)
    timeout_ns = rp_min(timeout_ns, MAX_CONCURRENT_SLEEP_NS);
  rp_lock_tasks(runtime);
  if (runtime->has_stopped || was_last != (tasks->owned_count == 1))
    timeout_ns = 0;
  release_idle_capability(cap);
  rp_unlock_tasks(runtime);

  RpWord slept_ns = rp_await_events(cap, timeout_ns);
  rp_lock_tasks(runtime);
  tasks->poller = nullptr;
  if (runtime->options.has_schedule_seed)
    scheduler->simulated_ns += slept_ns;
  if (task->is_available && !cap->task) {
    rp_set_owner(cap, task);
  } else if (task->is_available) {
    rp_request_safepoint(cap, RP_REQUEST_SCHEDULER);
    rp_make_available(task);
  }
  rp_unlock_tasks(runtime);
}

// Returns whether the task still owns `cap`.
static bool run_idle_step(RpCap *cap) {
  RpRuntime *runtime = cap->runtime;
  RpTasks *tasks = rp_lock_tasks(runtime);
  RP_FOR_EACH_CAPABILITY(other, runtime) {
    if (!other->task && rp_has_pending_work(other))
      rp_dispatch_capability(other);
  }
  RpWord deadline_ns = RP_NO_DEADLINE;
  IdleAction action = choose_idle_action(cap, &deadline_ns);
  RpWord activity = runtime->scheduler->collected_activity;
  if (action == POLL) {
    poll_for_events(cap, deadline_ns);
    return false;
  }
  if (action == SLEEP) {
    if (tasks->owned_count == 1 && deadline_ns != RP_NO_DEADLINE && !tasks->poller_has_deadline)
      rp_interrupt_await(&runtime->scheduler->io);
    release_idle_capability(cap);
  }
  rp_unlock_tasks(runtime);
  if (action == BREAK_DEADLOCK)
    break_reachable_deadlock(cap, activity);
  else if (action == COLLECT || action == COLLECT_FOR_DEADLOCK)
    collect_while_idle(cap, action == COLLECT);
  return action != SLEEP;
}

bool rp_wait_for_runnable_thread(RpCap *cap) {
  for (;;) {
    rp_serve_other_capabilities(cap, RP_REQUEST_NURSERY);
    rp_check_events(cap);
    rp_migrate_threads(cap);
    if (rp_call_has_finished(cap))
      return false;
    if (cap->first_runnable) {
      rp_set_idle(cap, false);
      return true;
    }
    if (rp_has_waiting_task(cap)) {
      rp_yield_capability(cap);
      return false;
    }
    rp_share_nursery(cap);
    if (!(cap->is_parallel && rp_search_for_work(cap)) && !run_idle_step(cap))
      return false;
  }
}
