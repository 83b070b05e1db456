// Spin locks for the state that capabilities share. With one capability they do nothing.
//
// A lock is held for a bounded time, and never across a safepoint, so a waiter cannot delay a
// collection.
#pragma once

#include "reprise/base/capability.h"

enum { RP_CACHE_LINE_BYTES = 64 };

// A zero-initialised lock is free.
typedef struct RpLock {
  bool is_held;
} RpLock;

// One step of a busy wait. It spins at first, then yields the processor, and then sleeps, so that
// the awaited OS thread can run when there are too few processors. `*attempt_count` starts at 0.
// Does not return if another capability has stopped the runtime.
void rp_back_off(RpCap *cap, unsigned *attempt_count);

RP_SLOW_PATH void rp_lock_slow_path(RpCap *cap, RpLock *lock);

RP_INLINE void rp_lock(RpCap *cap, RpLock *lock) {
  if (RP_UNLIKELY(cap->is_parallel) && __atomic_exchange_n(&lock->is_held, true, __ATOMIC_ACQUIRE))
    rp_lock_slow_path(cap, lock);
}

RP_INLINE void rp_unlock(const RpCap *cap, RpLock *lock) {
  if (RP_UNLIKELY(cap->is_parallel))
    __atomic_store_n(&lock->is_held, false, __ATOMIC_RELEASE);
}
