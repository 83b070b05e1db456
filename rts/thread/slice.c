#include "rts/thread/slice.h"

#include "rts/base/random.h"
#include "rts/thread/monitor.h"
#include "rts/thread/switch.h"

// Short slices expose the most races, and occasional long slices let a thread make progress.
enum { MAX_SLICE_BITS = 13 };

// The slice length if the timer thread cannot be started.
enum { FALLBACK_SLICE_BYTES = 4 << 20 };

static RpWord choose_seeded_slice_bytes(RpScheduler *scheduler) {
  RpWord max_bytes = (RpWord)2 << rp_generate_random(&scheduler->random_state) % MAX_SLICE_BITS;
  return rp_generate_random(&scheduler->random_state) % max_bytes;
}

void rp_begin_allocation_slice(RpCap *cap) {
  RpScheduler *scheduler = rp_get_scheduler(cap);
  scheduler->slice_end = rp_get_allocation_clock(cap) + (cap->runtime->options.has_schedule_seed
                                                             ? choose_seeded_slice_bytes(scheduler)
                                                             : FALLBACK_SLICE_BYTES);
}

static bool start_timer(RpRuntime *runtime) {
  rp_lock_tasks(runtime);
  rp_prepare_for_tasks(runtime);
  bool has_started = rp_timer_start(&runtime->scheduler->timer, runtime, rp_monitor_capabilities);
  rp_unlock_tasks(runtime);
  return has_started;
}

void rp_start_slicing(RpCap *cap) {
  RpScheduler *scheduler = rp_get_scheduler(cap);
  const RpOptions *options = &cap->runtime->options;
  if (scheduler->timer.started || scheduler->slice_end)
    return;
  if (options->has_schedule_seed || !start_timer(cap->runtime)) {
    rp_begin_allocation_slice(cap);
    rp_request_safepoint(cap, RP_REQUEST_SAFEPOINT); // any safepoint lowers the limit
  }
}

void rp_restart_slicing_after_fork(RpCap *cap) {
  RpTimer *timer = &rp_get_scheduler(cap)->timer;
  if (rp_timer_predates_fork(timer)) {
    timer->started = false;
    rp_start_slicing(cap);
  }
}

RpWord rp_get_slice_limit(const RpCap *cap) {
  RpWord slice_end = rp_get_scheduler(cap)->slice_end;
  return slice_end ? slice_end - cap->statistics.allocated_bytes : UINTPTR_MAX;
}
