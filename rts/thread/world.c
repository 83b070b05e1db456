#include "rts/thread/world.h"

#include "rts/heap/ownership.h"
#include "rts/thread/switch.h"

// A request can be lost to a racing store of the stack limit, so a waiter repeats it.
enum { REQUEST_PERIOD = 32 };

static RpWorld *get_world(const RpCap *cap) {
  return &rp_get_scheduler(cap)->world;
}

static void set_running(RpCap *cap, bool is_running) {
  __atomic_store_n(&cap->local_scheduler->is_running, is_running, __ATOMIC_SEQ_CST);
}

static bool is_running(const RpCap *cap) {
  return __atomic_load_n(&cap->local_scheduler->is_running, __ATOMIC_SEQ_CST);
}

bool rp_is_world_stopping(const RpCap *cap) {
  const RpWorld *world = get_world(cap);
  return __atomic_load_n(&world->leader, __ATOMIC_SEQ_CST) ||
         __atomic_load_n(&world->is_paused, __ATOMIC_SEQ_CST);
}

// Returns whether it ran a job. The leader does not replace a job while `helper_count` is not 0.
static bool help_leader(RpCap *cap, RpWord *last_job_id) {
  RpWorld *world = get_world(cap);
  if (!RP_LOAD_RELAXED(world->job) || RP_LOAD_RELAXED(world->job_id) == *last_job_id)
    return false;
  __atomic_fetch_add(&world->helper_count, 1, __ATOMIC_SEQ_CST);
  RpParallelJob *job = __atomic_load_n(&world->job, __ATOMIC_SEQ_CST);
  if (job) {
    *last_job_id = RP_LOAD_RELAXED(world->job_id);
    job(cap, world->job_context);
  }
  __atomic_fetch_sub(&world->helper_count, 1, __ATOMIC_RELEASE);
  return job;
}

void rp_join_world(RpCap *cap) {
  RpWorld *world = get_world(cap);
  RpWord last_job_id = 0;
  for (set_running(cap, true); rp_is_world_stopping(cap); set_running(cap, true)) {
    __atomic_fetch_add(&world->parked_count, 1, __ATOMIC_RELAXED);
    set_running(cap, false);
    for (unsigned attempt_count = 0; rp_is_world_stopping(cap); rp_back_off(cap, &attempt_count))
      if (help_leader(cap, &last_job_id))
        attempt_count = 0;
    __atomic_fetch_sub(&world->parked_count, 1, __ATOMIC_RELAXED);
  }
}

// One step of waiting for `other` to serve `request`. Most safe calls are short, so the first steps
// do not revoke.
static void urge_capability(RpCap *cap, RpCap *other, RpRequest request, unsigned *step_count,
                            unsigned *attempt_count) {
  if (*step_count % REQUEST_PERIOD == 0)
    rp_request_safepoint(other, request);
  if (++*step_count % (4 * REQUEST_PERIOD) == 0)
    rp_revoke_if_in_safe_call(other);
  rp_back_off(cap, attempt_count);
}

static bool delays_stop(const RpCap *cap, const RpCap *other, bool is_pause) {
  return other != cap && is_running(other) &&
         !(is_pause && RP_LOAD_ACQUIRE(other->local_scheduler->is_pausing));
}

static void wait_for_other_capabilities(RpCap *cap, bool is_pause) {
  RP_FOR_EACH_CAPABILITY(other, cap->runtime) {
    if (delays_stop(cap, other, is_pause))
      rp_request_safepoint(other, RP_REQUEST_SAFEPOINT);
  }
  RP_FOR_EACH_CAPABILITY(other, cap->runtime) {
    for (unsigned step_count = 1, attempt_count = 0; delays_stop(cap, other, is_pause);)
      urge_capability(cap, other, RP_REQUEST_SAFEPOINT, &step_count, &attempt_count);
  }
}

bool rp_try_stop_world(RpCap *cap) {
  if (!__atomic_compare_exchange_n(&get_world(cap)->leader, &(RpCap *){}, cap, false,
                                   __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    rp_join_world(cap);
    return false;
  }
  if (cap->is_parallel) {
    set_running(cap, false); // lets a pause go first
    wait_for_other_capabilities(cap, false);
    set_running(cap, true);
  }
  return true;
}

void rp_stop_world(RpCap *cap) {
  while (!rp_try_stop_world(cap))
    continue;
}

void rp_restart_world(RpCap *cap) {
  RP_STORE_RELEASE(get_world(cap)->leader, nullptr);
}

void rp_pause_world(RpCap *cap) {
  RpWorld *world = get_world(cap);
  RP_STORE_RELEASE(cap->local_scheduler->is_pausing, true);
  rp_lock(cap, &world->pause_lock);
  RP_STORE_RELAXED(cap->local_scheduler->is_pausing, false);
  __atomic_store_n(&world->is_paused, true, __ATOMIC_SEQ_CST);
  wait_for_other_capabilities(cap, true);
}

void rp_unpause_world(RpCap *cap) {
  RP_STORE_RELEASE(get_world(cap)->is_paused, false);
  rp_unlock(cap, &get_world(cap)->pause_lock);
}

// Two capabilities may wait for each other's objects, so a waiter serves its own requests.
bool rp_share_object(RpCap *cap, RpWord object) {
  unsigned step_count = 0;
  unsigned attempt_count = 0;
  for (RpCap *owner; (owner = rp_find_private_owner(cap, object));) {
    if (owner == cap)
      rp_share_nursery(cap);
    else if (RP_LOAD_RELAXED(cap->requests))
      return false;
    else
      urge_capability(cap, owner, RP_REQUEST_NURSERY, &step_count, &attempt_count);
  }
  return true;
}

unsigned rp_count_waiting_helpers(RpCap *cap) {
  return RP_LOAD_RELAXED(get_world(cap)->parked_count);
}

void rp_run_in_parallel(RpCap *cap, RpParallelJob *job, void *context, bool wakes_idle) {
  RpWorld *world = get_world(cap);
  world->job_context = context;
  RP_STORE_RELAXED(world->job_id, world->job_id + 1);
  RP_STORE_RELEASE(world->job, job);
  for (unsigned i = 0; wakes_idle && i < rp_get_scheduler(cap)->enabled_count; i++)
    rp_wake_capability(cap->runtime->caps[i]);
  job(cap, context);
  __atomic_store_n(&world->job, nullptr, __ATOMIC_SEQ_CST);
  for (unsigned attempt_count = 0; __atomic_load_n(&world->helper_count, __ATOMIC_SEQ_CST);)
    rp_back_off(cap, &attempt_count);
}
