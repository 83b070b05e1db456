// The OS thread that calls a handler at the end of each time slice, and in between on request.
#pragma once

#include <pthread.h>

#include "reprise/base/capability.h"

// Returns the maximum delay before the next tick.
typedef RpWord RpTickHandler(RpRuntime *runtime, bool ends_slice, RpWord last_delay_ns);

typedef struct RpTimer {
  bool started;
  RpRuntime *runtime;
  RpTickHandler *handler;
  unsigned fork_generation;
  pthread_t thread;
  pthread_mutex_t lock; // protects the fields below
  pthread_cond_t changed;
  bool paused;
  bool parked; // whether the OS thread is blocked because of `paused`
  bool stopping;
} RpTimer;

// Returns false if the OS thread cannot be created.
bool rp_timer_start(RpTimer *timer, RpRuntime *runtime, RpTickHandler *handler);

// Whether the timer was started before a fork(2), so that its OS thread is not in this process.
bool rp_timer_predates_fork(const RpTimer *timer);

// Pausing and stopping have no effect on a timer that has not been started.
void rp_timer_pause(RpTimer *timer, bool paused);
void rp_timer_stop(RpTimer *timer);
