// Evacuating one object: copying it if it is young, and marking it otherwise.
#pragma once

#include "rts/gc/parallel.h"

// A copy may write this many words, even if the object is shorter.
enum { RP_MIN_COPIED_WORDS = 4 };

// Marks the objects that were promoted since the last call if the collection is major, and adds
// their size to `promoted_words`.
void rp_account_for_promotion(RpCollector *collector);

// Replaces the promotion buffer of a worker by one that has space for `size_words`.
void rp_refill_promotion_buffer(RpCollector *collector, size_t size_words);

// Copies or marks the white object at `pointer`, makes it grey, and returns its new address. `info`
// is its info table. A selector requires the collector lock.
RpWord rp_evacuate_object(RpCollector *collector, RpWord pointer, const RpInfo *info, bool promote);

// Returns the new value for a slot that holds `pointer`. Handles every kind of object.
RpWord rp_trace_slow_path(RpCollector *collector, RpWord pointer, bool promote);

// `is_parallel` is a constant in the hot loops. A serial collection needs no ordering.
RP_INLINE RpWord rp_load_shared_word(const RpWord *word, bool is_parallel) {
  return is_parallel ? RP_LOAD_ACQUIRE(*word) : *word;
}

RP_INLINE RpWord rp_get_forwarded_pointer(RpWord header, RpWord pointer) {
  return header - RP_FORWARDED + RP_TAG(pointer);
}

RP_INLINE bool rp_is_ageing_in_any_nursery(const RpCollector *collector, RpWord pointer) {
  int index = rp_find_nursery_index(collector->heap, pointer);
  return index >= 0 && pointer >= collector->parallel->ageing_starts[index];
}

// Returns the allocation pointer at which to copy the object at `pointer`.
RP_INLINE RpWord **rp_choose_to_space(RpCollector *collector, RpWord pointer, size_t size_words,
                                      bool promote, bool is_parallel) {
  if (!is_parallel) {
    bool stays_young = !promote && rp_range_contains(collector->ageing, pointer);
    return stays_young ? &collector->survivors_top : &collector->old_top;
  }
  if (!promote && rp_is_ageing_in_any_nursery(collector, pointer) &&
      collector->survivors_top + size_words <= collector->survivors_limit)
    return &collector->survivors_top;
  if (RP_UNLIKELY(collector->old_top + size_words > collector->old_limit))
    rp_refill_promotion_buffer(collector, size_words);
  return &collector->old_top;
}

// Forwards `object` to `copy`. If another worker has replaced `*header` first, returns false and
// stores that worker's forwarding pointer in `*header`.
RP_INLINE bool rp_try_forward(RpWord *object, RpWord *header, const RpWord *copy,
                              bool is_parallel) {
  if (is_parallel)
    return __atomic_compare_exchange_n(object, header, (RpWord)copy + RP_FORWARDED, false,
                                       __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  object[0] = (RpWord)copy + RP_FORWARDED;
  return true;
}
