#include "rts/gc/gc.h"

#include "rts/base/sizes.h"
#include "rts/base/trace.h"
#include "rts/gc/compact.h"
#include "rts/gc/evacuate.h"
#include "rts/gc/tasks.h"
#include "rts/gc/verify.h"

enum {
  // Double `nursery_bytes` when `copied_bytes` exceeds `nursery_bytes / GROWTH_SURVIVAL_DIVISOR`.
  // The CACHED divisor applies if the doubled nursery fits in the cache; the SHRINK divisor gives
  // the threshold for halving.
  GROWTH_SURVIVAL_DIVISOR = 16,
  CACHED_GROWTH_SURVIVAL_DIVISOR = 64,
  SHRINK_SURVIVAL_DIVISOR = 256,
  // A small old generation may grow by more than -F allows: by twice its size, up to this bound.
  SMALL_HEAP_GROWTH_BYTES = 24 << 20,
  // Force a major collection once this multiple of the heap's size has been allocated since the
  // last, so that old garbage is eventually freed.
  FORCED_MAJOR_RATIO = 256,
  // With --collect-always, one collection in this many is major.
  STRESS_MAJOR_PERIOD = 7,
};

static RpCollector make_collector(RpCap *cap, bool major) {
  RpHeap *heap = cap->heap;
  RpLocalHeap *local = cap->local_heap;
  return (RpCollector){
      .cap = cap,
      .heap = heap,
      .local = local,
      .root_owner = cap,
      .major = major,
      .large_and_young = {heap->large.range.start,
                          heap->large.range.size_bytes + cap->young.size_bytes},
      .from_space = {rp_min(heap->survivors.start, heap->nurseries.start),
                     heap->survivors.size_bytes + heap->nurseries.size_bytes},
      .ageing = rp_get_ageing_range(cap),
      .marking = rp_make_range(heap->old.start, major ? heap->old.top : heap->old.start),
      .survivors = heap->next_survivors,
      .survivors_top = local->next_survivors.start,
      .old_top = heap->old.top,
      .promotion_start = heap->old.top,
  };
}

void rp_visit_roots(RpCap *cap, RpVisitor visitor) {
  const RpCollectorClient *client = cap->runtime->collector_client;
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    client->visit_capability_roots(owner, visitor);
  }
  client->visit_shared_roots(cap, visitor);
}

static void trace_root(void *collector, RpWord *slot) {
  rp_trace(collector, slot);
}

static size_t count_survivor_bytes(const RpRuntime *runtime) {
  size_t size_bytes = 0;
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    size_bytes += rp_get_space_used_bytes(&owner->local_heap->survivors);
  }
  return size_bytes;
}

static size_t count_allocated_bytes(const RpRuntime *runtime) {
  size_t size_bytes = 0;
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    size_bytes += owner->statistics.allocated_bytes;
  }
  return size_bytes;
}

static void flip_young_spaces(RpRuntime *runtime) {
  RpHeap *heap = runtime->heap;
  RpRange from_range = heap->survivors;
  heap->survivors = heap->next_survivors;
  heap->next_survivors = from_range;
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    RpLocalHeap *local = owner->local_heap;
    RpSpace from_space = local->survivors;
    local->survivors = local->next_survivors;
    local->next_survivors = from_space;
    owner->hp = local->nursery.start;
  }
}

static void prepare_major_collection(const RpRuntime *runtime) {
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    RpLocalHeap *local = owner->local_heap;
    local->remembered_slots.count = 0;
    local->remembered_objects.count = 0;
    local->promotion_buffer = (RpSpace){};
  }
  rp_revert_cafs(&runtime->heap->statics);
}

// The unused ends of promotion buffers can take as much space as the objects in them.
static bool has_space_for_promotion_buffers(const RpRuntime *runtime) {
  size_t young_bytes = rp_get_heap_used_bytes(runtime) - rp_get_old_generation_bytes(runtime->heap);
  return 2 * (young_bytes + (size_t)runtime->cap_count * RP_PROMOTION_BUFFER_BYTES) <=
         rp_get_unused_bytes(runtime->heap);
}

static void trace_strong_roots(RpCollector *collector) {
  RpCap *cap = collector->cap;
  const RpRuntime *runtime = cap->runtime;
  if (runtime->cap_count > 1 && has_space_for_promotion_buffers(runtime)) {
    size_t expected_bytes = cap->heap->last_copied_bytes + collector->marking.size_bytes +
                            (collector->major ? cap->heap->large.old_bytes : 0);
    bool wakes_idle = expected_bytes >= RP_MIN_PARALLEL_BYTES;
    if (wakes_idle || runtime->collector_client->count_waiting_helpers(cap)) {
      rp_trace_in_parallel(collector, wakes_idle);
      return;
    }
  }
  if (!collector->major) {
    rp_trace_remembered_sets(collector);
    rp_trace_young_cafs(collector);
  }
  rp_visit_roots(cap, (RpVisitor){.visit_slot = trace_root, .context = collector});
  rp_trace_transitively(collector);
}

// Returns the number of bytes copied.
static size_t trace_heap(RpCap *cap, bool major) {
  RpHeap *heap = cap->heap;
  RpCollector collector = make_collector(cap, major);
  if (major)
    prepare_major_collection(cap->runtime);
  trace_strong_roots(&collector);
  cap->runtime->collector_client->trace_weak_roots(&collector);
  RpLocalHeap *local = cap->local_heap;
  RP_ASSERT(!local->grey.slots.count && !local->grey.objects.count && !local->grey.ranges.count &&
                !local->grey_statics.count && !local->selectors.count,
            "tracing ends with empty work lists");
  RP_ASSERT(collector.survivors_top <= local->next_survivors.end &&
                (RpWord)collector.old_top <= heap->large.range.start,
            "the copies fit in their spaces");

  rp_account_for_promotion(&collector);
  if (major)
    rp_sweep_cafs(&collector);
  heap->old.top = collector.old_top;
  if (heap->old_high_water < heap->old.top)
    heap->old_high_water = heap->old.top;

  local->next_survivors.top = collector.survivors_top;
  flip_young_spaces(cap->runtime);
  return collector.promoted_words * sizeof(RpWord) + count_survivor_bytes(cap->runtime);
}

// A nursery that fits in the cache is fastest, unless the survival rate is high: a larger nursery
// then gives objects more time to die. `copied_bytes` is the share of one nursery.
static void resize_nursery(RpHeap *heap, const RpOptions *options, size_t copied_bytes) {
  if (copied_bytes < heap->nursery_bytes / SHRINK_SURVIVAL_DIVISOR)
    heap->nursery_bytes = rp_max(heap->nursery_bytes / 2, options->nursery_bytes);
  bool stays_cached = 2 * heap->nursery_bytes <= RP_CACHED_NURSERY_BYTES;
  if (copied_bytes <= heap->nursery_bytes /
                          (stays_cached ? CACHED_GROWTH_SURVIVAL_DIVISOR : GROWTH_SURVIVAL_DIVISOR))
    return;
  // A page fault costs about as much as copying a page, so grow only after `nursery_bytes` have
  // been copied, or if the pages have been touched already.
  heap->copied_since_growth_bytes += copied_bytes;
  if (heap->copied_since_growth_bytes < heap->nursery_bytes &&
      heap->young_high_water_bytes < 2 * heap->nursery_bytes)
    return;
  heap->nursery_bytes = rp_min(2 * heap->nursery_bytes, heap->max_nursery_bytes);
  heap->copied_since_growth_bytes = 0;
}

static void release_unneeded_old_pages(RpHeap *heap) {
  RpWord *needed_end = heap->old.top + (heap->major_threshold_bytes -
                                        rp_get_old_generation_bytes(heap) + heap->nursery_bytes) /
                                           sizeof(RpWord);
  if (needed_end < heap->old_high_water) {
    // The large space may have grown into pages that the old space once touched.
    rp_release_pages(needed_end,
                     (void *)rp_min((RpWord)heap->old_high_water, heap->large.range.start));
    rp_release_pages(
        &heap->marks[rp_get_mark_index(heap, (RpWord)needed_end) / RP_BLOCK_WORDS],
        &heap->marks[rp_get_mark_index(heap, (RpWord)heap->old_high_water) / RP_BLOCK_WORDS]);
    heap->old_high_water = needed_end;
  }
}

static void release_unneeded_young_pages(const RpRuntime *runtime) {
  RpHeap *heap = runtime->heap;
  if (heap->nursery_bytes >= heap->young_high_water_bytes / 4)
    return;
  heap->young_high_water_bytes = 0;
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    const RpLocalHeap *local = owner->local_heap;
    const RpSpace *spaces[] = {&local->nursery, &local->survivors, &local->next_survivors};
    size_t kept_bytes = rp_max(heap->nursery_bytes, rp_get_space_used_bytes(&local->survivors));
    for (size_t i = 0; i < RP_COUNT_OF(spaces); i++)
      rp_release_pages((char *)spaces[i]->start + kept_bytes, spaces[i]->end);
    heap->young_high_water_bytes = rp_max(heap->young_high_water_bytes, kept_bytes);
  }
}

// Returns whether the live data is within heap->limit_bytes. `is_requested` is set for an explicit
// or idle collection.
static bool finish_major_collection(RpCap *cap, bool is_requested) {
  RpHeap *heap = cap->heap;
  const RpOptions *options = &cap->runtime->options;
  size_t last_cycle_bytes = heap->major_threshold_bytes;
  rp_large_sweep_all(&heap->large);
  size_t live_bytes = rp_compact(cap) + heap->large.old_bytes + count_survivor_bytes(cap->runtime);
  heap->allocated_bytes_at_last_major = count_allocated_bytes(cap->runtime);
  heap->statistics.live_bytes = live_bytes;
  heap->statistics.max_live_bytes = rp_max(heap->statistics.max_live_bytes, live_bytes);

  size_t growth_bytes = rp_max((size_t)((double)live_bytes * (options->growth_factor - 1)),
                               rp_min(2 * live_bytes, SMALL_HEAP_GROWTH_BYTES));
  growth_bytes = rp_max(growth_bytes, options->min_old_growth_bytes);
  // An active program is likely to use as many pages in the next cycle as in the last.
  size_t keep_free_bytes =
      (is_requested ? growth_bytes : last_cycle_bytes) + 2 * heap->nursery_bytes;
  rp_large_release(&heap->large, rp_min(keep_free_bytes, rp_get_unused_bytes(heap)));
  rp_schedule_major_collection(heap, options, growth_bytes);
  if (is_requested)
    cap->runtime->collector_client->trim_tables(cap);
  release_unneeded_old_pages(heap);
  release_unneeded_young_pages(cap->runtime);
  return live_bytes <= heap->limit_bytes;
}

static bool is_major_due(const RpCap *cap) {
  const RpHeap *heap = cap->heap;
  const RpStatistics *statistics = &heap->statistics;
  if (cap->runtime->options.collect_always &&
      (statistics->minor_collections + statistics->major_collections) % STRESS_MAJOR_PERIOD == 0)
    return true;
  size_t old_bytes =
      rp_get_old_generation_bytes(heap) + heap->large.freed_bytes / 4 + 2 * heap->last_copied_bytes;
  return old_bytes > heap->major_threshold_bytes ||
         rp_get_unused_bytes(heap) < heap->major_threshold_unused_bytes ||
         (count_allocated_bytes(cap->runtime) - heap->allocated_bytes_at_last_major) /
                 FORCED_MAJOR_RATIO >
             old_bytes + heap->nursery_bytes;
}

// Returns the total allocation as a multiple of the allocation in the fullest nursery, rounded to
// nearest.
static size_t account_for_nurseries(RpCap *cap) {
  RpHeap *heap = cap->heap;
  size_t total_bytes = 0;
  size_t max_bytes = 0;
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    RpLocalHeap *local = owner->local_heap;
    local->nursery.top = owner->hp;
    local->next_survivors.top = local->next_survivors.start;
    size_t used_bytes = rp_get_space_used_bytes(&local->nursery);
    total_bytes += used_bytes;
    max_bytes = rp_max(max_bytes, used_bytes);
  }
  // Every young object may be promoted, and the last copy may write past its end.
  if (total_bytes + count_survivor_bytes(cap->runtime) + RP_PAGE_BYTES > rp_get_unused_bytes(heap))
    rp_fail_out_of_memory(cap);
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    owner->statistics.allocated_bytes += rp_get_space_used_bytes(&owner->local_heap->nursery);
  }
  heap->young_high_water_bytes = rp_max(heap->young_high_water_bytes, max_bytes);
  heap->statistics.peak_heap_bytes =
      rp_max(heap->statistics.peak_heap_bytes, rp_get_heap_used_bytes(cap->runtime));
  return max_bytes ? (total_bytes + max_bytes / 2) / max_bytes : 1;
}

bool rp_collect(RpCap *cap, bool major) {
  RpRuntime *runtime = cap->runtime;
  RpHeap *heap = runtime->heap;
  RP_NOTIFY(cap, before_collection);
  bool is_requested = major;
  major = major || is_major_due(cap);
  size_t busy_nursery_count = account_for_nurseries(cap);
  runtime->collector_client->before_collection(cap, major);
  rp_verify_heap(cap);

  size_t copied_bytes = trace_heap(cap, major);
  heap->statistics.copied_bytes += copied_bytes;
  heap->last_copied_bytes = copied_bytes;
  resize_nursery(heap, &runtime->options, copied_bytes / busy_nursery_count);
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    rp_drop_dead_pinned_page(&heap->large, &owner->local_heap->pinned_top, major);
  }
  bool within_limit = true;
  if (major) {
    within_limit = finish_major_collection(cap, is_requested);
    heap->statistics.major_collections++;
  } else {
    rp_large_sweep_young(&heap->large);
    heap->statistics.minor_collections++;
  }

  rp_poison_from_space(cap);
  runtime->collector_client->after_collection(cap);
  RP_TRACE(cap, gc, "%s collection copied %zu bytes; old generation %zu bytes, nursery %zu bytes",
           major ? "major" : "minor", copied_bytes, rp_get_old_generation_bytes(heap),
           heap->nursery_bytes);
  RP_NOTIFY(cap, after_collection, major);
  return within_limit;
}
