// An OS thread that periodically charges each capability's CPU time to its `active_counter`, and
// requests a sample of its call stack. Unlike a signal, it interrupts no system call.
#pragma once

#include <pthread.h>

#include "reprise/observe/profile.h"

typedef struct RpSampler {
  RpCap *cap; // the first capability
  unsigned fork_generation;
  pthread_t thread;
  RpWord own_ns; // the CPU time of `thread`
  bool started;
  bool stopping;
  bool is_collecting;
} RpSampler;

void rp_sampler_start(RpSampler *sampler, RpCap *cap);
// Makes the calling OS thread's CPU time count for `cap`, and for no other capability.
void rp_select_owner_clock(RpCap *cap);
// Whether this process is a child of fork(2), which has no sampler and saves no profile.
bool rp_sampler_predates_fork(const RpSampler *sampler);
void rp_sampler_stop(RpSampler *sampler);
double rp_get_active_seconds(const RpSiteCounter *counter);
