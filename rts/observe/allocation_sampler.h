// Finding the code that allocates, in a program that has no instrumentation.
//
// Note [Allocation sampling]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~
// The sampler picks a random byte of future allocation, the *target*. It lowers the heap limit to
// cap->sample_clock, so that a heap check fails and calls `on_poll`. A check fails only after an
// allocation, when other code may be running. The sampler therefore stops a little before the
// target, and then *steps*: it notes the code that is about to run, and sets the limit to `hp`. The
// step that passes the target identifies both the code and the object. Code that checks the heap
// need not allocate, and the step then continues into the code that it returns to. The info table's
// `builds_no_objects` detects the common case, which is arithmetic that rarely allocates a box.
//
// A constructor or an array does not record which code allocated it. For the heap profile, the
// sampler keeps a weak pointer to each such object that it has sampled.
#pragma once

#include "rts/base/vector.h"
#include "rts/gc/gc.h"

// A point of execution that the program may since have left.
typedef struct RpExecutionPoint {
  const RpInfo *code;
  const RpInfo *caller; // of the top frame
  const RpChunk *chunk;
  const RpWord *sp;
} RpExecutionPoint;

typedef struct RpSampledObject {
  RpWord pointer;
  const RpInfo *allocator;
  RpWord weight_bytes;
} RpSampledObject;

// Each capability has a sampler.
typedef struct RpAllocationSampler {
  RpWord target_clock;      // on rp_get_allocation_clock
  RpWord last_sample_clock; // likewise
  RpWord random_state;
  RpExecutionPoint step;
  RpWord *step_hp;         // NULL unless a step is in progress
  void *large_object;      // contains the target, and has not been sampled yet
  RpVector objects;        // of RpSampledObject
  size_t old_object_count; // the length of the prefix of `objects` that is in the old generation
} RpAllocationSampler;

void rp_start_allocation_sampler(RpCap *cap);
void rp_stop_allocation_sampler(RpCap *cap);

// `code` is about to run, and the stack is at cap->sp.
RpExecutionPoint rp_get_execution_point(const RpCap *cap, const RpInfo *code);

// Called at each poll, before the limits are reset. If the target has been allocated, sets
// `*allocator` and returns true.
bool rp_advance_allocation_sampler(RpCap *cap, RpExecutionPoint point, RpExecutionPoint *allocator);
void rp_sample_large_allocation(RpCap *cap, void *object, size_t size_words);

// The collector's interface to the weak pointers of all capabilities. These require
// cap->sample_clock.
void rp_sweep_sampled_objects(RpCollector *collector);
void rp_visit_sampled_objects(RpCap *cap, RpVisitor visitor);

RP_INLINE size_t rp_count_sampled_objects(const RpAllocationSampler *sampler) {
  return sampler->objects.count / RP_WORDS_OF(RpSampledObject);
}

RP_INLINE RpSampledObject *rp_get_sampled_object(const RpAllocationSampler *sampler, size_t index) {
  return (RpSampledObject *)sampler->objects.items + index;
}
