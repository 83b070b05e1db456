// Deciding when to take a census, and passing it to the .hp file, the eventlog and the profile.
#pragma once

#include "rts/observe/heap/bands.h"
#include "rts/observe/output_file.h"

enum { RP_MAX_HEAP_SAMPLES = 128 };

typedef struct RpHeapSample {
  double seconds; // of CPU time since the start
  RpAddressMap bands[RP_BREAKDOWNS];
} RpHeapSample;

typedef struct RpHeapProfile {
  RpOutputFile hp_file; // its stream is NULL without -h
  RpLabels labels;
  size_t census_count;
  double census_seconds;      // the CPU time that all censuses took
  double next_census_seconds; // of CPU time outside collections and censuses
  size_t next_census_bytes;

  // The remaining fields are for `reprise profile`.
  RpHeapSample samples[RP_MAX_HEAP_SAMPLES]; // of one census in 2^sample_shift
  size_t sample_count;
  unsigned sample_shift;
  RpHeapSample peak; // the largest census, or the last that exceeded the heap's limit
  RpWord peak_bytes;
  RpVector peak_retainers;
  bool has_overflowed;
} RpHeapProfile;

static inline bool rp_takes_censuses(const RpOptions *options) {
  return options->writes_heap_profile || (options->records_heap && options->profile_path);
}

// Stops the runtime if the .hp file cannot be created.
void rp_start_heap_profile(RpCap *cap);
// Called after each collection. Takes a census if one is due, or if the heap has overflowed.
void rp_update_heap_profile(RpCap *cap, bool major);
// Returns false, with errno set, if the .hp file could not be written.
bool rp_finish_heap_profile(RpCap *cap);
void rp_free_heap_profile(RpHeapProfile *profile);
