#include "rts/foreign/c_stack.h"

#include <errno.h>
#include <pthread.h>

#include "reprise/base/failure.h"

enum { GUARD_REGION_DIVISOR = 8 };

// The guard region: the lowest 1 / GUARD_REGION_DIVISOR of this OS thread's stack. The stacks of a
// host's own coroutines are never inside it.
static RpRange find_guard_region(RpCap *cap) {
  pthread_attr_t attributes;
  void *lowest = nullptr;
  size_t size_bytes = 0;
  int error = pthread_getattr_np(pthread_self(), &attributes);
  if (error == ENOMEM)
    rp_fail_out_of_memory(cap);
  if (!error) {
    pthread_attr_getstack(&attributes, &lowest, &size_bytes);
    pthread_attr_destroy(&attributes);
  }
  return (RpRange){(RpWord)lowest, size_bytes / GUARD_REGION_DIVISOR};
}

bool rp_is_c_stack_low(RpCap *cap) {
  static thread_local RpRange guard_region;
  if (!guard_region.start)
    guard_region = find_guard_region(cap);
  return rp_range_contains(guard_region, (RpWord)__builtin_frame_address(0));
}
