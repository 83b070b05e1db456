#include "rts/gc/parallel.h"

#include <stdlib.h>
#include <string.h>

#include "rts/gc/evacuate.h"

// A worker may reach the referent of a remembered slot first and keep it young, so that the slot
// stays remembered. That must not happen to a slot in a young large object, which may be freed.
static void promote_referents_of_large_slots(RpCollector *leader, const RpVector *slots) {
  const RpLargeSpace *large = &leader->heap->large;
  for (size_t i = 0; large->young && i < slots->count; i++) {
    RpWord *slot = (RpWord *)slots->items[i];
    if (rp_range_contains(large->range, (RpWord)slot))
      *slot = rp_trace_slow_path(leader, *slot, true);
  }
}

// An object that was allocated in the old space is remembered without its flag.
static void set_remembered_flags(const RpVector *objects) {
  for (size_t i = 0; i < objects->count; i++) {
    bool *remembered = rp_get_remembered_flag((void *)objects->items[i]);
    if (remembered)
      *remembered = true;
  }
}

// Capabilities that race in the write barrier each remember the object. This keeps the first entry,
// and clears the flag.
static void remove_duplicate_objects(RpVector *objects) {
  size_t kept_count = 0;
  for (size_t i = 0; i < objects->count; i++) {
    bool *remembered = rp_get_remembered_flag((void *)objects->items[i]);
    if (!remembered || *remembered)
      objects->items[kept_count++] = objects->items[i];
    if (remembered)
      *remembered = false;
  }
  objects->count = kept_count;
}

// A worker refills its own remembered sets while another may still be tracing their old contents.
static void detach_remembered_sets(RpCollector *leader) {
  RP_FOR_EACH_CAPABILITY(owner, leader->cap->runtime) {
    RpLocalHeap *local = owner->local_heap;
    rp_vector_swap(&local->scanning_slots, &local->remembered_slots);
    rp_vector_swap(&local->scanning_objects, &local->remembered_objects);
    promote_referents_of_large_slots(leader, &local->scanning_slots);
    set_remembered_flags(&local->scanning_objects);
  }
  RP_FOR_EACH_CAPABILITY(owner, leader->cap->runtime) {
    remove_duplicate_objects(&owner->local_heap->scanning_objects);
  }
}

static RpCollector make_worker(RpCap *cap, RpParallelTrace *trace) {
  RpLocalHeap *local = cap->local_heap;
  RpCollector worker = *trace->leader;
  worker.cap = cap;
  worker.local = local;
  worker.root_owner = nullptr;
  worker.parallel = trace;
  worker.survivors_top = local->next_survivors.top;
  worker.survivors_limit = local->next_survivors.end - RP_MIN_COPIED_WORDS;
  // An absent buffer is an empty one.
  const RpSpace *buffer = &local->promotion_buffer;
  worker.promotion_start = worker.old_top = buffer->top ?: cap->heap->old.start;
  worker.old_limit = buffer->end ?: cap->heap->old.start;
  worker.promoted_words = 0;
  return worker;
}

static void finish_worker(RpCollector *worker) {
  RpLocalHeap *local = worker->local;
  rp_account_for_promotion(worker);
  __atomic_fetch_add(&worker->parallel->promoted_words, worker->promoted_words, __ATOMIC_RELAXED);
  local->next_survivors.top = worker->survivors_top;
  // Compaction reclaims the rest of the buffer.
  local->promotion_buffer =
      worker->major ? (RpSpace){} : (RpSpace){.top = worker->old_top, .end = worker->old_limit};
}

static void trace_root(void *worker, RpWord *slot) {
  rp_trace_as_worker(worker, slot);
}

static RpVisitor make_root_visitor(RpCollector *worker) {
  return (RpVisitor){.visit_slot = trace_root, .context = worker};
}

static void trace_roots_if_unclaimed(RpCollector *worker, RpCap *owner) {
  if (__atomic_exchange_n(&worker->parallel->are_roots_claimed[owner->index], true,
                          __ATOMIC_RELAXED))
    return;
  worker->root_owner = owner;
  rp_trace_remembered_sets_as_worker(worker, owner->local_heap);
  owner->runtime->collector_client->visit_capability_roots(owner, make_root_visitor(worker));
}

static void run_worker(RpCap *cap, void *context) {
  RpParallelTrace *trace = context;
  const RpRuntime *runtime = cap->runtime;
  bool is_leader = cap == trace->leader->cap;
  if (!is_leader && !rp_join_work_pool(cap, &trace->pool))
    return;
  RpCollector worker = make_worker(cap, trace);
  trace_roots_if_unclaimed(&worker, cap);
  if (is_leader)
    runtime->collector_client->visit_shared_roots(cap, make_root_visitor(&worker));
  for (;;) {
    rp_trace_transitively_as_worker(&worker);
    unsigned index = __atomic_fetch_add(&trace->next_unclaimed_index, 1, __ATOMIC_RELAXED);
    if (index >= runtime->cap_count)
      break;
    trace_roots_if_unclaimed(&worker, runtime->caps[index]);
  }
  while (rp_wait_for_work(cap, &trace->pool))
    rp_trace_transitively_as_worker(&worker);
  finish_worker(&worker);
}

// The state is not on the leader's stack, which a fatal error unwinds while helpers still run.
static RpParallelTrace *new_parallel_trace(const RpCollector *leader) {
  RpParallelTrace *trace = aligned_alloc(alignof(RpParallelTrace), sizeof(RpParallelTrace));
  if (!trace)
    rp_fail_out_of_memory(leader->cap);
  memset(trace, 0, offsetof(RpParallelTrace, ageing_starts));
  trace->pool.active_count = 1; // the leader, so that early helpers cannot finish without it
  trace->old_top = (RpWord)leader->old_top;
  trace->leader = leader;
  RP_FOR_EACH_CAPABILITY(owner, leader->cap->runtime) {
    trace->ageing_starts[owner->index] = rp_get_ageing_range(owner).start;
  }
  return trace;
}

// A serial collector does not check for the end of its survivor partition, which may now hold
// objects from other nurseries.
static void limit_ageing_to_free_space(RpCollector *leader) {
  const RpWord *limit = leader->local->next_survivors.end - RP_MIN_COPIED_WORDS;
  size_t free_bytes = rp_make_range(leader->survivors_top, limit).size_bytes;
  if (free_bytes < leader->ageing.size_bytes)
    leader->ageing.size_bytes = 0;
}

void rp_trace_in_parallel(RpCollector *leader, bool wakes_idle) {
  RpCap *cap = leader->cap;
  if (!leader->major) {
    detach_remembered_sets(leader);
    // Selector evaluation reads the table of CAFs, so it must not change while the workers run.
    rp_trace_young_cafs(leader);
  }
  rp_account_for_promotion(leader);
  leader->local->next_survivors.top = leader->survivors_top;

  RpParallelTrace *trace = new_parallel_trace(leader);
  cap->runtime->collector_client->run_in_parallel(cap, run_worker, trace, wakes_idle);
  leader->promotion_start = leader->old_top = (RpWord *)trace->old_top;
  leader->promoted_words += trace->promoted_words;
  leader->survivors_top = leader->local->next_survivors.top;
  limit_ageing_to_free_space(leader);
  free(trace);
}
