#include "rts/thread/timer.h"

#include <errno.h>

#include "rts/base/base.h"
#include "rts/base/clock.h"
#include "rts/base/fork.h"
#include "rts/base/os_thread.h"
#include "rts/base/sizes.h"

enum { FIRST_DELAY_NS = 1000 * 1000 };

// Returns whether `deadline_ns` was reached.
static bool wait_until(RpTimer *timer, RpWord deadline_ns) {
  struct timespec deadline = rp_make_timespec(deadline_ns);
  return pthread_cond_timedwait(&timer->changed, &timer->lock, &deadline) == ETIMEDOUT;
}

// Returns when the timer is paused or stopping. The handler runs without the lock.
static void run_ticks(RpTimer *timer) {
  RpWord slice_ns = timer->runtime->options.slice_ns;
  RpWord slice_end_ns = rp_read_clock_ns(CLOCK_MONOTONIC) + slice_ns;
  RpWord delay_ns = rp_min(slice_ns, FIRST_DELAY_NS);
  while (!timer->paused && !timer->stopping) {
    RpWord tick_ns = rp_min(rp_read_clock_ns(CLOCK_MONOTONIC) + delay_ns, slice_end_ns);
    if (!wait_until(timer, tick_ns) || timer->paused)
      continue;
    bool ends_slice = tick_ns == slice_end_ns;
    pthread_mutex_unlock(&timer->lock);
    delay_ns = rp_min(timer->handler(timer->runtime, ends_slice, delay_ns), slice_ns);
    pthread_mutex_lock(&timer->lock);
    if (ends_slice)
      slice_end_ns = rp_read_clock_ns(CLOCK_MONOTONIC) + slice_ns;
  }
}

static void *run_timer_thread(void *argument) {
  RpTimer *timer = argument;
  pthread_mutex_lock(&timer->lock);
  while (!timer->stopping) {
    timer->parked = timer->paused;
    if (timer->parked)
      pthread_cond_wait(&timer->changed, &timer->lock);
    else
      run_ticks(timer);
  }
  pthread_mutex_unlock(&timer->lock);
  return nullptr;
}

bool rp_timer_start(RpTimer *timer, RpRuntime *runtime, RpTickHandler *handler) {
  *timer = (RpTimer){.runtime = runtime,
                     .handler = handler,
                     .fork_generation = rp_watch_forks(),
                     .lock = PTHREAD_MUTEX_INITIALIZER};
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&timer->changed, &attributes);
  pthread_condattr_destroy(&attributes);
  timer->started = rp_create_os_thread(&timer->thread, run_timer_thread, timer) == 0;
  return timer->started;
}

bool rp_timer_predates_fork(const RpTimer *timer) {
  return timer->started && timer->fork_generation != rp_get_fork_generation();
}

void rp_timer_pause(RpTimer *timer, bool paused) {
  if (!timer->started)
    return;
  if (rp_timer_predates_fork(timer)) {
    rp_request_safepoint(timer->runtime->cap, RP_REQUEST_SAFEPOINT); // any safepoint restarts it
    return;
  }
  pthread_mutex_lock(&timer->lock);
  timer->paused = paused;
  if (!paused && timer->parked)
    pthread_cond_signal(&timer->changed);
  pthread_mutex_unlock(&timer->lock);
}

void rp_timer_stop(RpTimer *timer) {
  if (!timer->started || rp_timer_predates_fork(timer))
    return;
  pthread_mutex_lock(&timer->lock);
  bool was_stopping = timer->stopping;
  timer->stopping = true;
  pthread_cond_signal(&timer->changed);
  pthread_mutex_unlock(&timer->lock);
  if (!was_stopping)
    pthread_join(timer->thread, nullptr);
}
