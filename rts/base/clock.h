// The system's clocks, in nanoseconds.
#pragma once

#include <time.h>

#include "reprise/base/word.h"

enum { RP_SECOND_NS = 1000 * 1000 * 1000 };

static inline RpWord rp_convert_timespec_to_ns(struct timespec time) {
  return (RpWord)time.tv_sec * RP_SECOND_NS + (RpWord)time.tv_nsec;
}

static inline RpWord rp_read_clock_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return rp_convert_timespec_to_ns(now);
}

static inline struct timespec rp_make_timespec(RpWord nanoseconds) {
  return (struct timespec){(time_t)(nanoseconds / RP_SECOND_NS),
                           (long)(nanoseconds % RP_SECOND_NS)};
}

static inline double rp_convert_to_seconds(RpWord nanoseconds) {
  return (double)nanoseconds / RP_SECOND_NS;
}
