#include "rts/runtime/capabilities.h"

#include <stdlib.h>

#include "rts/control/state.h"
#include "rts/heap/heap.h"
#include "rts/observe/observe.h"
#include "rts/thread/slice.h"
#include "rts/thread/switch.h"

// Other OS threads poll `local_scheduler`, so it follows the spill slots, away from the hot fields.
typedef struct Storage {
  RpControlState control_state;
  RpLocalObservers local_observers;
  RpCap cap;
  RpLocalScheduler local_scheduler;
} Storage;

bool rp_add_capability(RpRuntime *runtime) {
  Storage *storage = calloc(1, sizeof *storage);
  if (!storage)
    return false;
  RpCap *cap = &storage->cap;
  cap->runtime = runtime;
  cap->index = runtime->cap_count;
  cap->control_state = &storage->control_state;
  cap->local_scheduler = &storage->local_scheduler;
  cap->local_observers = &storage->local_observers;
  cap->checked = runtime->program.checked;
  cap->copy_limit_words = runtime->options.copy_limit_words;
  if (!rp_attach_to_heap(cap)) {
    free(storage);
    return false;
  }
  rp_local_scheduler_init(cap);
  rp_attach_observers(cap);
  runtime->caps[cap->index] = cap;
  RP_STORE_RELEASE(runtime->cap_count, cap->index + 1);
  return true;
}

void rp_free_capability(RpCap *cap) {
  rp_local_scheduler_destroy(cap);
  rp_detach_from_heap(cap);
  rp_destroy_control_state(cap->control_state);
  free(cap->transaction.start);
  free((char *)cap - offsetof(Storage, cap));
}

// A seeded schedule is deterministic only with one capability, and has no timer.
static unsigned limit_capability_count(RpCap *cap, unsigned count) {
  if (count > 1)
    rp_start_slicing(cap);
  return rp_get_scheduler(cap)->timer.started ? rp_min(rp_max(count, 1), RP_MAX_CAPABILITIES) : 1;
}

void rp_set_capability_count(RpCap *cap, unsigned count) {
  RpRuntime *runtime = cap->runtime;
  count = limit_capability_count(cap, count);
  rp_stop_world(cap);
  while (runtime->cap_count < count && rp_add_capability(runtime))
    continue;
  RP_FOR_EACH_CAPABILITY(each, runtime) {
    if (runtime->cap_count > 1 && !each->is_parallel)
      rp_make_parallel(each);
  }
  RP_STORE_RELEASE(runtime->scheduler->enabled_count, rp_min(count, runtime->cap_count));
  rp_lock_tasks(runtime);
  RP_FOR_EACH_CAPABILITY(each, runtime) {
    rp_set_idle(each, !each->task && !rp_has_pending_work(each));
    rp_request_safepoint(each, RP_REQUEST_THREADS);
  }
  rp_unlock_tasks(runtime);
  rp_restart_world(cap);
}
