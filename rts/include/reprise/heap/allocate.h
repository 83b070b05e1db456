// Allocating and mutating heap objects.
#pragma once

#include "reprise/base/capability.h"
#include "reprise/object/object.h"

// Allocates a small object of a fixed size by advancing `*hp`.
RP_INLINE void *rp_bump(RpWord **hp, size_t size_words) {
  RpWord *object = *hp;
  *hp += size_words;
  return object;
}

// Constructs rp_box_constructors[box] with `field`, as an immediate if `field` fits.
RP_INLINE RpWord rp_box(RpWord **hp, unsigned box, RpWord field) {
  RpWord immediate;
  if (RP_LIKELY(rp_make_immediate(box, field, &immediate)))
    return immediate;
  RpWord *object = rp_bump(hp, 2);
  object[0] = (RpWord)&rp_box_constructors[box];
  object[1] = field;
  return (RpWord)object + RP_BOX_TAG;
}

// Allocates an object of any size, from cap->hp or another space, and never collects. The object
// must be initialised before the next safepoint, and needs no write barrier until then.
void *rp_allocate(RpCap *cap, size_t size_words);

// Like rp_allocate, for an object that holds no pointers and never moves. The address at
// `offset_bytes` in the object is a multiple of `alignment_bytes`, which is a power of two.
void *rp_allocate_pinned(RpCap *cap, size_t size_words, size_t alignment_bytes,
                         size_t offset_bytes);
bool rp_is_pinned(const RpCap *cap, RpWord pointer);

// Whether an object of `size_bytes` could fit under the heap's limit.
bool rp_heap_can_hold(const RpCap *cap, size_t size_bytes);

// Note [Remembered sets]
// ~~~~~~~~~~~~~~~~~~~~~~
// A minor collection must find every pointer from an old object to a young object. For an object
// with few fields, the write barrier remembers the *slot*. A slot that already holds a young
// pointer is already remembered, so such objects need no flag. For chunks, continuations and
// arrays, the barrier remembers the whole *object*, and sets its `remembered` flag.
//
// rp_remember_store takes the `value` that was stored. If it read the slot again, it could see a
// later old value, while a third capability relies on having seen this young one. rp_remember_slot
// is for a slot whose writers cannot race.
RP_SLOW_PATH void rp_remember_store(RpCap *cap, RpWord *slot, RpWord value);
RP_SLOW_PATH void rp_remember_slot(RpCap *cap, RpWord *slot);
RP_SLOW_PATH void rp_remember_object(RpCap *cap, void *object);

RP_INLINE bool rp_is_young(const RpCap *cap, RpWord address) {
  return rp_range_contains(cap->young, address);
}

// To be called after `value` has replaced `previous` in an object with a fixed layout.
RP_INLINE void rp_apply_write_barrier(RpCap *cap, RpWord *slot, RpWord previous, RpWord value) {
  if (RP_UNLIKELY(!rp_is_immediate(value) && !rp_is_young(cap, previous) &&
                  !rp_is_young(cap, (RpWord)slot)))
    rp_remember_store(cap, slot, value);
}

// Stores `value`, a pointer or 0, in an object with a fixed layout, and applies the write barrier.
RP_INLINE void rp_write(RpCap *cap, RpWord *slot, RpWord value) {
  RpWord previous = RP_READ_SHARED(*slot);
  RP_STORE_RELEASE(*slot, value);
  rp_apply_write_barrier(cap, slot, previous, value);
}

// The write barrier for an object that is remembered whole. `remembered` is the value of its flag.
RP_INLINE void rp_ensure_remembered(RpCap *cap, void *object, bool remembered) {
  if (RP_UNLIKELY(!remembered && !rp_is_young(cap, (RpWord)object)))
    rp_remember_object(cap, object);
}

// To be called after a store to array->elements[index].
RP_INLINE void rp_mark_card(RpCap *cap, RpArray *array, size_t index) {
  RP_STORE_RELAXED(rp_get_array_cards(array)[index / RP_CARD_ELEMENTS], true);
  rp_ensure_remembered(cap, array, RP_READ_SHARED(array->remembered));
}

// Stores `value` if `*slot` equals `*expected`, and otherwise sets `*expected` to `*slot`. Returns
// whether it stored. It applies no write barrier.
RP_INLINE bool rp_compare_and_swap(const RpCap *cap, RpWord *slot, RpWord *expected, RpWord value) {
  if (RP_UNLIKELY(cap->is_parallel))
    return __atomic_compare_exchange_n(slot, expected, value, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
  bool matches = *slot == *expected;
  *(matches ? slot : expected) = matches ? value : *slot;
  return matches;
}
