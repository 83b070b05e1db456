#include "rts/observe/profile/sampler.h"

#include <string.h>

#include "reprise/base/failure.h"
#include "rts/base/clock.h"
#include "rts/base/fork.h"
#include "rts/base/os_thread.h"
#include "rts/observe/profile/state.h"

enum { PERIOD_NS = 1000 * 1000 };

void rp_select_owner_clock(RpCap *cap) {
  clockid_t owner_clock;
  pthread_getcpuclockid(pthread_self(), &owner_clock);
  RP_FOR_EACH_CAPABILITY(other, cap->runtime) {
    if (other != cap)
      __atomic_compare_exchange_n(&rp_get_local_profile(other)->clock.owner_clock,
                                  &(clockid_t){owner_clock}, 0, false, __ATOMIC_RELAXED,
                                  __ATOMIC_RELAXED);
  }
  RP_STORE_RELAXED(rp_get_local_profile(cap)->clock.owner_clock, owner_clock);
}

// Returns the CPU time since the previous call, or 0 if the owner has changed or has ended.
static RpWord advance_clock(RpCapabilityClock *clock) {
  clockid_t owner_clock = RP_LOAD_RELAXED(clock->owner_clock);
  struct timespec now = {};
  if (owner_clock && clock_gettime(owner_clock, &now) != 0)
    owner_clock = 0;
  RpWord now_ns = rp_convert_timespec_to_ns(now);
  RpWord elapsed_ns = owner_clock == clock->previous_clock ? now_ns - clock->previous_ns : 0;
  clock->previous_clock = owner_clock;
  clock->previous_ns = now_ns;
  return elapsed_ns;
}

// A sample is weighted by the CPU time since the previous one, so blocked time is not counted.
static void sample_capability(const RpSampler *sampler, RpCap *cap) {
  RpCapabilityClock *clock = &rp_get_local_profile(cap)->clock;
  RpSiteCounter *counter = RP_LOAD_ACQUIRE(cap->active_counter);
  bool is_collecting = RP_LOAD_RELAXED(sampler->is_collecting);
  RpWord elapsed_ns = advance_clock(clock);
  if (!elapsed_ns || is_collecting)
    return;
  if (counter)
    __atomic_fetch_add(&counter->active_ns, elapsed_ns, __ATOMIC_RELAXED);
  RP_STORE_RELAXED(clock->mutator_ns, clock->mutator_ns + elapsed_ns);
  RP_STORE_RELAXED(clock->is_sample_due, true);
  rp_request_safepoint(cap, RP_REQUEST_SAMPLE);
}

static void *run_sampler_thread(void *argument) {
  RpSampler *sampler = argument;
  while (!RP_LOAD_RELAXED(sampler->stopping)) {
    nanosleep(&(struct timespec){.tv_nsec = PERIOD_NS}, nullptr);
    RP_FOR_EACH_CAPABILITY(cap, sampler->cap->runtime) {
      sample_capability(sampler, cap);
    }
    RP_STORE_RELAXED(sampler->own_ns, rp_read_clock_ns(CLOCK_THREAD_CPUTIME_ID));
  }
  return nullptr;
}

void rp_sampler_start(RpSampler *sampler, RpCap *cap) {
  *sampler = (RpSampler){.cap = cap, .fork_generation = rp_watch_forks()};
  rp_select_owner_clock(cap);
  advance_clock(&rp_get_local_profile(cap)->clock);
  int error = rp_create_os_thread(&sampler->thread, run_sampler_thread, sampler);
  if (error)
    rp_fail(cap, nullptr, "cannot start the profiler's thread: %s", strerror(error));
  sampler->started = true;
}

bool rp_sampler_predates_fork(const RpSampler *sampler) {
  return sampler->fork_generation != rp_get_fork_generation();
}

void rp_sampler_stop(RpSampler *sampler) {
  __atomic_store_n(&sampler->stopping, true, __ATOMIC_RELAXED);
  if (sampler->started)
    pthread_join(sampler->thread, nullptr);
  sampler->started = false;
}

double rp_get_active_seconds(const RpSiteCounter *counter) {
  return rp_convert_to_seconds(__atomic_load_n(&counter->active_ns, __ATOMIC_RELAXED));
}
