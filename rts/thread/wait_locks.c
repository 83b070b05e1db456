#include "rts/thread/wait_locks.h"

#include "rts/thread/switch.h"

static RpLock *get_lock(const RpCap *cap, size_t index) {
  return &rp_get_scheduler(cap)->wait_locks.entries[index].lock;
}

RpLock *rp_lock_wait_slow_path(RpCap *cap, size_t index) {
  rp_lock(cap, get_lock(cap, index));
  return get_lock(cap, index);
}

// Fibonacci hashing, because the nurseries are a power of two apart.
RpLock *rp_lock_object_slow_path(RpCap *cap, const void *object) {
  return rp_lock_wait_slow_path(cap,
                                (RpWord)object * 0x9e3779b97f4a7c15 >> (64 - RP_OBJECT_LOCK_BITS));
}

void rp_lock_all_waits(RpCap *cap) {
  for (size_t i = 0; cap->is_parallel && i < RP_WAIT_LOCK_COUNT; i++)
    rp_lock(cap, get_lock(cap, i));
}

void rp_unlock_all_waits(RpCap *cap) {
  for (size_t i = 0; cap->is_parallel && i < RP_WAIT_LOCK_COUNT; i++)
    rp_unlock(cap, get_lock(cap, i));
}
