#include "rts/thread/monitor.h"

#include "rts/base/sizes.h"
#include "rts/thread/steal.h"
#include "rts/thread/switch.h"

enum {
  // A safe call blocks if it lasts from one tick to the next. After a sign of that, the delay
  // between ticks starts here, and doubles.
  MIN_DELAY_NS = 100 * 1000,
  // The maximum delay while some capabilities sleep and others run.
  BALANCING_DELAY_NS = 1000 * 1000,
};

// Returns whether the next tick should follow soon.
static bool monitor_capability(RpCap *cap, bool ends_slice) {
  if (ends_slice && cap->task)
    rp_request_safepoint(cap, RP_REQUEST_SCHEDULER);
  bool is_in_call = cap->task && RP_LOAD_RELAXED(cap->task->status.is_in_safe_call);
  bool is_revoked =
      is_in_call && RP_LOAD_RELAXED(cap->requests) & RP_REQUEST_PROBE && rp_revoke_capability(cap);
  if (is_in_call && !is_revoked)
    rp_request_safepoint(cap, RP_REQUEST_PROBE);
  if (!cap->task && (is_revoked || rp_has_pending_work(cap)))
    rp_dispatch_capability(cap);
  return is_revoked || (is_in_call && ends_slice);
}

static void balance_work(RpRuntime *runtime) {
  const RpScheduler *scheduler = runtime->scheduler;
  RP_FOR_EACH_CAPABILITY(victim, runtime) {
    if (victim->task)
      rp_probe_victim(victim, &victim->local_scheduler->probed_switch_count);
  }
  RpCap *sleeping = rp_find_sleeping_capability(runtime);
  if (sleeping &&
      (rp_has_sparks(runtime) || (!scheduler->tasks.poller && rp_has_event_waiters(scheduler))))
    rp_dispatch_capability(sleeping);
}

RpWord rp_monitor_capabilities(RpRuntime *runtime, bool ends_slice, RpWord last_delay_ns) {
  RpWord delay_ns = 2 * last_delay_ns;
  rp_lock_tasks(runtime);
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    if (monitor_capability(cap, ends_slice))
      delay_ns = MIN_DELAY_NS;
  }
  if (RP_LOAD_RELAXED(runtime->scheduler->idle_count)) {
    balance_work(runtime);
    delay_ns = rp_min(delay_ns, BALANCING_DELAY_NS);
  }
  rp_unlock_tasks(runtime);
  return delay_ns;
}
