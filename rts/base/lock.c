#include "rts/base/lock.h"

#include <errno.h>
#include <sched.h>
#include <time.h>

#include "rts/base/base.h"

enum { SPIN_ATTEMPTS = 64, YIELD_ATTEMPTS = 2048, SLEEP_NS = 50 * 1000 };

static void pause_processor(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elifdef __aarch64__
  __asm__ volatile("yield");
#endif
}

void rp_back_off(RpCap *cap, unsigned *attempt_count) {
  if (*attempt_count < SPIN_ATTEMPTS) {
    ++*attempt_count;
    pause_processor();
    return;
  }
  rp_leave_if_stopped(cap);
  int saved_errno = errno;
  if (*attempt_count < SPIN_ATTEMPTS + YIELD_ATTEMPTS) {
    ++*attempt_count;
    sched_yield();
  } else {
    nanosleep(&(struct timespec){.tv_nsec = SLEEP_NS}, nullptr);
  }
  errno = saved_errno;
}

RP_SLOW_PATH void rp_lock_slow_path(RpCap *cap, RpLock *lock) {
  for (unsigned attempt_count = 0; RP_LOAD_RELAXED(lock->is_held) ||
                                   __atomic_exchange_n(&lock->is_held, true, __ATOMIC_ACQUIRE);)
    rp_back_off(cap, &attempt_count);
}
