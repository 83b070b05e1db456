// The locks that protect blocked threads.
//
// Note [Wait locks]
// ~~~~~~~~~~~~~~~~~
// A blocked thread belongs to the lock of whatever it waits for. An MVar, a blackhole and a thread
// have a lock from a table, chosen by their address; addresses change only during a collection,
// when no lock is held. Deadlines and descriptors share the event lock, and the watches of
// transactional variables have one lock. A capability holds one of these locks at a time.
//
// The exception is rp_lock_all_waits. It is used where the lock of a thread is unknown, as in
// throwTo. While it is held, no thread blocks, wakes, finishes or changes capability.
#pragma once

#include "rts/base/lock.h"

enum {
  RP_OBJECT_LOCK_BITS = 5,
  RP_EVENT_LOCK = 1 << RP_OBJECT_LOCK_BITS,
  RP_WATCH_LOCK,
  RP_WAIT_LOCK_COUNT
};

typedef struct RpWaitLocks {
  struct {
    alignas(RP_CACHE_LINE_BYTES) RpLock lock;
  } entries[RP_WAIT_LOCK_COUNT];
} RpWaitLocks;

// Each returns the lock that it has acquired.
RpLock *rp_lock_wait_slow_path(RpCap *cap, size_t index);
RpLock *rp_lock_object_slow_path(RpCap *cap, const void *object);

// These two return the argument of rp_unlock_wait, which is NULL with one capability.
RP_INLINE RpLock *rp_lock_wait(RpCap *cap, size_t index) {
  return RP_UNLIKELY(cap->is_parallel) ? rp_lock_wait_slow_path(cap, index) : nullptr;
}

RP_INLINE RpLock *rp_lock_object(RpCap *cap, const void *object) {
  return RP_UNLIKELY(cap->is_parallel) ? rp_lock_object_slow_path(cap, object) : nullptr;
}

RP_INLINE void rp_unlock_wait(RpLock *lock) {
  if (RP_UNLIKELY(lock))
    RP_STORE_RELEASE(lock->is_held, false);
}

void rp_lock_all_waits(RpCap *cap);
void rp_unlock_all_waits(RpCap *cap);
