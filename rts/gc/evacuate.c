#include "rts/gc/evacuate.h"

#include <string.h>

#include "rts/gc/selector.h"

void rp_account_for_promotion(RpCollector *collector) {
  RpHeap *heap = collector->heap;
  size_t size_words = (size_t)(collector->old_top - collector->promotion_start);
  if (collector->major && size_words)
    rp_mark_words(heap->marks, rp_get_mark_index(heap, (RpWord)collector->promotion_start),
                  size_words, collector->parallel);
  collector->promoted_words += size_words;
  collector->promotion_start = collector->old_top;
}

void rp_refill_promotion_buffer(RpCollector *collector, size_t size_words) {
  rp_account_for_promotion(collector);
  size_t size_bytes =
      rp_max(RP_PROMOTION_BUFFER_BYTES, (size_words + RP_MIN_COPIED_WORDS) * sizeof(RpWord));
  RpWord start = __atomic_fetch_add(&collector->parallel->old_top, size_bytes, __ATOMIC_RELAXED);
  if (start + size_bytes > collector->heap->large.range.start)
    rp_fail_out_of_memory(collector->cap);
  collector->promotion_start = collector->old_top = (RpWord *)start;
  collector->old_limit = (RpWord *)(start + size_bytes) - RP_MIN_COPIED_WORDS;
}

// Does not read the header of `object`, which another worker may overwrite.
static void copy_contents(RpWord *copy, const RpWord *object, const RpInfo *info,
                          size_t size_words) {
  copy[0] = (RpWord)info;
  if (info->kind != RP_CHUNK) {
    memcpy(copy + 1, object + 1, (size_words - 1) * sizeof(RpWord));
    return;
  }
  const RpChunk *chunk = (const RpChunk *)object;
  memcpy(copy + 1, object + 1, sizeof(RpChunk) - sizeof(RpWord));
  memcpy(((RpChunk *)copy)->words + chunk->top, chunk->words + chunk->top,
         (chunk->bottom - chunk->top) * sizeof(RpWord));
}

// Copies or marks the object, and updates `*pointer`. Returns false if another worker was first.
RP_INLINE bool claim_object(RpCollector *collector, RpWord *pointer, const RpInfo *info,
                            bool promote, bool is_parallel) {
  RpHeap *heap = collector->heap;
  RpWord *object = rp_untag(*pointer);
  size_t size_words = rp_get_object_words_with_info(object, info);
  if (rp_range_contains(collector->from_space, *pointer)) {
    RpWord **top = rp_choose_to_space(collector, *pointer, size_words, promote, is_parallel);
    copy_contents(*top, object, info, size_words);
    RpWord header = (RpWord)info;
    if (!rp_try_forward(object, &header, *top, is_parallel)) {
      *pointer = rp_get_forwarded_pointer(header, *pointer);
      return false;
    }
    *pointer = (RpWord)rp_bump(top, size_words) + RP_TAG(*pointer);
    return true;
  }
  if (rp_range_contains(collector->marking, *pointer)) {
    size_t index = rp_get_mark_index(heap, *pointer);
    if (is_parallel && !rp_try_mark(heap->marks, index))
      return false;
    rp_mark_words(heap->marks, index, size_words, is_parallel);
    return true;
  }
  RpRun *run = rp_get_run(&heap->large, *pointer);
  if (is_parallel)
    return !__atomic_exchange_n(&run->marked, true, __ATOMIC_RELAXED);
  run->marked = true;
  return true;
}

RpWord rp_evacuate_object(RpCollector *collector, RpWord pointer, const RpInfo *info,
                          bool promote) {
  RP_ASSERT(collector->parallel || rp_is_unreached(collector, pointer),
            "an object is evacuated once");
  bool is_claimed = collector->parallel ? claim_object(collector, &pointer, info, promote, true)
                                        : claim_object(collector, &pointer, info, promote, false);
  if (!is_claimed || info->kind == RP_BYTE_ARRAY)
    return pointer;
  bool *remembered = rp_get_remembered_flag(rp_untag(pointer));
  if (remembered)
    *remembered = false;
  rp_vector_push(collector->cap, &collector->local->grey.objects, (RpWord)rp_untag(pointer));
  return pointer;
}

RP_INLINE bool is_removable_indirection(const RpCollector *collector, RpWord pointer) {
  return !RP_TAG(pointer) && rp_is_unreached(collector, pointer) &&
         rp_load_header(pointer) == (RpWord)&rp_indirection_info;
}

RpWord rp_follow_indirections(RpCollector *collector, RpWord pointer) {
  // Path splitting keeps the total cost low when many pointers lead into one chain. It only ever
  // stores a later element of the chain, so workers that race cannot create a cycle.
  for (RpThunk *previous = nullptr; is_removable_indirection(collector, pointer);) {
    RpThunk *indirection = (RpThunk *)pointer;
    pointer = RP_LOAD_ACQUIRE(indirection->payload);
    if (previous)
      RP_STORE_RELEASE(previous->payload, pointer);
    previous = indirection;
  }
  if (!rp_range_contains(collector->from_space, pointer))
    return pointer;
  RpWord header = rp_load_header(pointer);
  return header & RP_FORWARDED ? rp_get_forwarded_pointer(header, pointer) : pointer;
}

RpWord rp_trace_slow_path(RpCollector *collector, RpWord pointer, bool promote) {
  for (;;) {
    pointer = rp_follow_indirections(collector, pointer);
    if (!rp_range_contains(collector->from_space, pointer) &&
        !rp_is_unreached(collector, pointer)) {
      if (collector->major && !rp_range_contains(collector->heap->objects, pointer))
        rp_mark_static(collector, pointer);
      return pointer;
    }
    // Another worker may have copied the object or evaluated the selector in the meantime.
    RpWord header = rp_load_header(pointer);
    if (header & RP_FORWARDED || header == (RpWord)&rp_indirection_info)
      continue;
    const RpInfo *info = (const RpInfo *)header;
    if (info->kind != RP_SELECTOR)
      return rp_evacuate_object(collector, pointer, info, promote);
    rp_evaluate_or_evacuate_selector(collector, (RpThunk *)pointer, promote);
  }
}

bool rp_has_survived(RpCollector *collector, RpWord *slot) {
  RpWord pointer = rp_follow_indirections(collector, *slot);
  if (rp_is_unreached(collector, pointer))
    return false;
  *slot = pointer;
  return true;
}
