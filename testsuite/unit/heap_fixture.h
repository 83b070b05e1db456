// A heap with several capabilities and no scheduler. The test is the collector's client: it holds
// the roots in an array, and starts an OS thread for each helper.
#pragma once

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "rts/base/random.h"
#include "rts/gc/trace.h"
#include "testsuite/unit/fixture.h"

typedef struct HeapFixture {
  RpRuntime runtime; // first, so that a capability leads to its fixture
  RpHeap heap;
  RpWord *roots;
  size_t root_count;
  RpWord random_state;
  bool has_reliable_helpers; // otherwise helpers randomly arrive late or never
  size_t parallel_job_count;
} HeapFixture;

typedef struct FixtureHelper {
  RpCap *cap;
  RpParallelJob *job;
  void *context;
  pthread_t thread;
  bool is_present;
  bool has_started;
} FixtureHelper;

static inline HeapFixture *fixture_get_heap_fixture(const RpCap *cap) {
  return (HeapFixture *)cap->runtime;
}

// The roots are dealt to the capabilities, then to the shared group, and then to the weak group.
static inline void fixture_visit_root_group(const RpCap *cap, RpVisitor visitor, size_t group) {
  const HeapFixture *fixture = fixture_get_heap_fixture(cap);
  for (size_t i = group; i < fixture->root_count; i += cap->runtime->cap_count + 2)
    visitor.visit_slot(visitor.context, &fixture->roots[i]);
}

static inline void fixture_visit_capability_roots(RpCap *owner, RpVisitor visitor) {
  fixture_visit_root_group(owner, visitor, owner->index);
}

static inline void fixture_visit_shared_roots(RpCap *cap, RpVisitor visitor) {
  fixture_visit_root_group(cap, visitor, cap->runtime->cap_count);
}

static inline void fixture_visit_weak_roots(RpCap *cap, RpVisitor visitor) {
  fixture_visit_root_group(cap, visitor, cap->runtime->cap_count + 1);
}

static inline void fixture_trace_slot(void *collector, RpWord *slot) {
  rp_trace(collector, slot);
}

static inline void fixture_trace_weak_roots(RpCollector *collector) {
  fixture_visit_weak_roots(collector->cap,
                           (RpVisitor){.visit_slot = fixture_trace_slot, .context = collector});
  rp_trace_transitively(collector);
}

// Returns true three times in four, or always if the helpers are reliable.
static inline bool fixture_is_helper_ready(HeapFixture *fixture) {
  return fixture->has_reliable_helpers || rp_generate_random(&fixture->random_state) % 4;
}

static inline unsigned fixture_count_waiting_helpers(RpCap *cap) {
  return fixture_is_helper_ready(fixture_get_heap_fixture(cap)) ? cap->runtime->cap_count - 1 : 0;
}

static inline void *fixture_run_helper(void *context) {
  FixtureHelper *helper = context;
  RP_STORE_RELAXED(helper->has_started, true);
  helper->job(helper->cap, helper->context);
  return nullptr;
}

static inline void fixture_run_in_parallel(RpCap *cap, RpParallelJob *job, void *context,
                                           [[maybe_unused]] bool wakes_idle) {
  HeapFixture *fixture = fixture_get_heap_fixture(cap);
  fixture->parallel_job_count++;
  FixtureHelper helpers[RP_MAX_CAPABILITIES] = {};
  RP_FOR_EACH_CAPABILITY(other, cap->runtime) {
    if (other == cap || !fixture_is_helper_ready(fixture))
      continue;
    FixtureHelper *helper = &helpers[other->index];
    *helper = (FixtureHelper){.cap = other, .job = job, .context = context};
    helper->is_present = pthread_create(&helper->thread, nullptr, fixture_run_helper, helper) == 0;
    bool waits_for_start = helper->is_present && fixture_is_helper_ready(fixture);
    while (waits_for_start && !RP_LOAD_RELAXED(helper->has_started))
      sched_yield();
  }
  job(cap, context);
  for (size_t i = 0; i < cap->runtime->cap_count; i++)
    if (helpers[i].is_present)
      pthread_join(helpers[i].thread, nullptr);
}

static inline void fixture_ignore_collection([[maybe_unused]] RpCap *cap,
                                             [[maybe_unused]] bool major) {}

static inline void fixture_ignore_call([[maybe_unused]] RpCap *cap) {}

// Returns NULL if the heap has no partition for another capability.
static inline RpCap *fixture_add_capability(HeapFixture *fixture) {
  RpRuntime *runtime = &fixture->runtime;
  RpCap *cap = calloc(1, sizeof(RpCap));
  if (!cap)
    abort();
  cap->runtime = runtime;
  cap->index = runtime->cap_count;
  if (!rp_attach_to_heap(cap)) {
    free(cap);
    return nullptr;
  }
  runtime->caps[runtime->cap_count++] = cap;
  RP_FOR_EACH_CAPABILITY(each, runtime) {
    each->is_parallel = runtime->cap_count > 1;
  }
  return cap;
}

// The roots are initially fixture_get_unit(). `option_texts` ends with NULL.
static inline HeapFixture *fixture_new_heap(const char *const *option_texts, unsigned cap_count,
                                            size_t root_count) {
  static const RpCollectorClient client = {
      .before_collection = fixture_ignore_collection,
      .after_collection = fixture_ignore_call,
      .visit_capability_roots = fixture_visit_capability_roots,
      .visit_shared_roots = fixture_visit_shared_roots,
      .trace_weak_roots = fixture_trace_weak_roots,
      .visit_weak_roots = fixture_visit_weak_roots,
      .trim_tables = fixture_ignore_call,
      .count_waiting_helpers = fixture_count_waiting_helpers,
      .run_in_parallel = fixture_run_in_parallel,
  };
  HeapFixture *fixture = aligned_alloc(alignof(HeapFixture), sizeof(HeapFixture));
  RpWord *roots = calloc(root_count, sizeof(RpWord));
  if (!fixture || !roots)
    abort();
  *fixture = (HeapFixture){.runtime = {.heap = &fixture->heap, .collector_client = &client},
                           .roots = roots,
                           .root_count = root_count};
  for (size_t i = 0; i < root_count; i++)
    roots[i] = fixture_get_unit();
  RpOptions *options = &fixture->runtime.options;
  if (!fixture_parse_options(options, option_texts))
    abort();
  options->capability_count = cap_count;
  if (!rp_heap_init(&fixture->heap, options))
    abort();
  for (unsigned i = 0; i < cap_count; i++)
    if (!fixture_add_capability(fixture))
      abort();
  return fixture;
}

static inline void fixture_free_heap(HeapFixture *fixture) {
  RP_FOR_EACH_CAPABILITY(cap, &fixture->runtime) {
    rp_detach_from_heap(cap);
    free(cap);
  }
  rp_heap_destroy(&fixture->heap);
  free(fixture->roots);
  free(fixture);
}
