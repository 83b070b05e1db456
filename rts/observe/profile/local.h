// The profiler's state for one capability.
#pragma once

#include <time.h>

#include "reprise/observe/profile_record.h"
#include "rts/base/vector.h"

// The sampling of one resource. Both fields are amounts that the capability has used.
typedef struct RpMeter {
  RpWord last_sample;
  RpWord next_sample; // no sample is taken up to this amount
} RpMeter;

// The CPU time of a capability, which is that of the OS threads that run it in turn. The sampler's
// thread writes all fields except the first.
typedef struct RpCapabilityClock {
  clockid_t owner_clock; // of the OS thread that entered last; 0 if that has moved elsewhere
  clockid_t previous_clock;
  RpWord previous_ns; // on `previous_clock`
  RpWord mutator_ns;
  bool is_sample_due;
} RpCapabilityClock;

typedef struct RpLocalProfile {
  RpMeter meters[RP_RESOURCES];
  RpCapabilityClock clock;
  RpVector copied_chunks; // the chunks that the current capture has copied
  const RpWord *sp_before_collection;
} RpLocalProfile;
