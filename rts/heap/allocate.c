// Allocation by the runtime, and the slow path of the write barrier.
#include "rts/heap/heap.h"
#include "rts/object/layout.h"

// A loop can write without allocating, so a large remembered set also triggers a collection.
enum { MAX_REMEMBERED_SLOTS = 64 * 1024 };

// One page is left between the old and the large space, since copying may read past the end of an
// object.
static size_t get_max_large_growth_bytes(const RpHeap *heap) {
  size_t unused_bytes = rp_get_unused_bytes(heap);
  return unused_bytes - rp_min(unused_bytes, RP_PAGE_BYTES);
}

// Large objects count toward the next collection, as if they were in the nurseries. The caller
// holds heap->lock.
static void check_young_large_bytes(RpCap *cap) {
  if (cap->heap->large.young_bytes > cap->heap->nursery_bytes * cap->runtime->cap_count)
    rp_request_safepoint(cap, RP_REQUEST_COLLECTION);
}

static void *account_for_large_object(RpCap *cap, void *object, size_t size_words) {
  if (!object)
    rp_fail_out_of_memory(cap);
  cap->statistics.allocated_bytes += size_words * sizeof(RpWord);
  RP_NOTIFY(cap, on_large_allocation, object, size_words);
  if (cap->runtime->options.collect_always)
    rp_request_safepoint(cap, RP_REQUEST_COLLECTION);
  return object;
}

[[gnu::noinline]] static void *allocate_in_large_space(RpCap *cap, size_t size_words) {
  RpHeap *heap = cap->heap;
  rp_lock(cap, &heap->lock);
  void *object = rp_large_allocate(&heap->large, size_words * sizeof(RpWord),
                                   get_max_large_growth_bytes(heap));
  check_young_large_bytes(cap);
  rp_unlock(cap, &heap->lock);
  return account_for_large_object(cap, object, size_words);
}

// For the few operations that allocate without bound between two safepoints.
[[gnu::noinline]] static void *allocate_in_old_space(RpCap *cap, size_t size_words) {
  RpHeap *heap = cap->heap;
  rp_lock(cap, &heap->lock);
  bool fits = (size_words + RP_COPY_BLOCK_WORDS) * sizeof(RpWord) <= rp_get_unused_bytes(heap);
  // The padding keeps a copy that writes past the end of the object out of another capability's.
  size_t padding_words = cap->is_parallel ? RP_COPY_BLOCK_WORDS : 0;
  void *object = fits ? rp_bump(&heap->old.top, size_words + padding_words) : nullptr;
  rp_unlock(cap, &heap->lock);
  if (!object)
    rp_fail_out_of_memory(cap);
  cap->statistics.allocated_bytes += size_words * sizeof(RpWord);
  rp_vector_push(cap, &cap->local_heap->remembered_objects, (RpWord)object);
  return object;
}

void *rp_allocate(RpCap *cap, size_t size_words) {
  const RpSpace *nursery = &cap->local_heap->nursery;
  RP_ASSERT(nursery->start <= cap->hp && cap->hp <= nursery->end,
            "cap->hp is in the nursery when the runtime allocates");
  if (size_words >= RP_LARGE_OBJECT_WORDS)
    return allocate_in_large_space(cap, size_words);
  // Half of the nursery's slack is reserved for generated code.
  const RpWord *slack_start = nursery->start + cap->heap->max_nursery_bytes / sizeof(RpWord);
  if (RP_UNLIKELY(cap->hp > slack_start + (nursery->end - slack_start) / 2))
    return allocate_in_old_space(cap, size_words);
  return rp_bump(&cap->hp, size_words);
}

void *rp_allocate_pinned(RpCap *cap, size_t size_words, size_t alignment_bytes,
                         size_t offset_bytes) {
  RP_ASSERT((alignment_bytes & (alignment_bytes - 1)) == 0, "an alignment is a power of two");
  if (alignment_bytes < sizeof(RpWord))
    alignment_bytes = sizeof(RpWord);
  RpHeap *heap = cap->heap;
  char **pinned_top = &cap->local_heap->pinned_top;
  size_t size_bytes = size_words * sizeof(RpWord);
  void *object = rp_allocate_in_pinned_page(pinned_top, size_bytes, alignment_bytes, offset_bytes);
  if (!object) {
    rp_lock(cap, &heap->lock);
    object = rp_large_allocate_pinned(&heap->large, pinned_top, size_bytes, alignment_bytes,
                                      offset_bytes, get_max_large_growth_bytes(heap));
    check_young_large_bytes(cap);
    rp_unlock(cap, &heap->lock);
  }
  return account_for_large_object(cap, object, size_words);
}

bool rp_is_pinned(const RpCap *cap, RpWord pointer) {
  return rp_is_in_large_space(cap->heap, pointer);
}

bool rp_heap_can_hold(const RpCap *cap, size_t size_bytes) {
  return size_bytes <= cap->heap->limit_bytes;
}

RP_INLINE void remember_slot_if_young(RpCap *cap, RpWord *slot, RpWord value) {
  RP_ASSERT(!rp_is_young(cap, (RpWord)slot), "a remembered slot is not in the young space");
  if (!rp_is_young(cap, value) && !rp_is_in_large_space(cap->heap, value))
    return;
  RpVector *slots = &cap->local_heap->remembered_slots;
  rp_vector_push(cap, slots, (RpWord)slot);
  if (slots->count > MAX_REMEMBERED_SLOTS)
    rp_request_safepoint(cap, RP_REQUEST_COLLECTION);
}

RP_SLOW_PATH void rp_remember_store(RpCap *cap, RpWord *slot, RpWord value) {
  remember_slot_if_young(cap, slot, value);
}

RP_SLOW_PATH void rp_remember_slot(RpCap *cap, RpWord *slot) {
  remember_slot_if_young(cap, slot, RP_LOAD_RELAXED(*slot));
}

RP_SLOW_PATH void rp_remember_object(RpCap *cap, void *object) {
  RP_ASSERT(rp_get_remembered_flag(object), "an object that is remembered whole has a flag");
  RP_STORE_RELAXED(*rp_get_remembered_flag(object), true);
  // A young large object is scanned only if it is reached.
  if (rp_is_old(cap->heap, (RpWord)object))
    rp_vector_push(cap, &cap->local_heap->remembered_objects, (RpWord)object);
}
