// Queues of waiters. They are heap objects, so a minor collection visits only modified links.
#pragma once

#include "rts/thread/thread.h"

// A faster rp_allocate, for an object that is not large.
RP_INLINE void *rp_allocate_small(RpCap *cap, size_t size_words) {
  const RpWord *hp = cap->hp;
  return RP_HEAP_CHECK_FAILS() ? rp_allocate(cap, size_words) : rp_bump(&cap->hp, size_words);
}

// A faster rp_write. `target` is NULL or an object that is never large.
RP_INLINE void rp_set_link(RpCap *cap, void *slot, const void *target) {
  if (rp_is_young(cap, (RpWord)target))
    rp_write(cap, slot, (RpWord)target);
  else
    *(const void **)slot = target;
}

RP_INLINE void rp_enqueue(RpCap *cap, RpQueue *queue, RpWaiter *waiter) {
  RP_ASSERT(!waiter->next && !waiter->previous && queue->first != waiter,
            "a waiter is in one queue");
  RpWaiter *last = queue->last;
  bool needs_barrier = rp_is_young(cap, (RpWord)waiter) && !rp_is_young(cap, (RpWord)queue);
  if (RP_LIKELY(!last && !needs_barrier)) {
    *queue = (RpQueue){waiter, waiter};
    return;
  }
  rp_set_link(cap, &waiter->previous, last);
  rp_set_link(cap, last ? &last->next : &queue->first, waiter);
  rp_set_link(cap, &queue->last, waiter);
}

RP_INLINE void rp_enqueue_first(RpCap *cap, RpQueue *queue, RpWaiter *waiter) {
  RpWaiter *first = queue->first;
  if (first)
    rp_set_link(cap, &waiter->next, first);
  rp_set_link(cap, first ? &first->previous : &queue->last, waiter);
  rp_set_link(cap, &queue->first, waiter);
}

RP_INLINE void rp_remove_from_queue(RpCap *cap, RpQueue *queue, RpWaiter *waiter) {
  RpWaiter *next = waiter->next;
  RpWaiter *previous = waiter->previous;
  if (RP_LIKELY(!next && !previous)) {
    *queue = (RpQueue){0};
    return;
  }
  rp_set_link(cap, previous ? &previous->next : &queue->first, next);
  rp_set_link(cap, next ? &next->previous : &queue->last, previous);
  waiter->next = waiter->previous = nullptr;
}

// `queue` must not be empty.
RP_INLINE RpThread *rp_dequeue_thread(RpCap *cap, RpQueue *queue) {
  RpWaiter *first = queue->first;
  rp_remove_from_queue(cap, queue, first);
  return (RpThread *)first;
}

// An internal heap object in which threads block. Its layout has the same prefix as RpMVar.
typedef struct RpWaitQueue {
  const RpInfo *info;
  RpQueue waiters;
  RpWord blackhole; // the awaited blackhole, or 0
} RpWaitQueue;

RpWaitQueue *rp_wait_queue_new(RpCap *cap, RpWord blackhole);

// Allocates an array of `count` zero words, for use inside the runtime.
RpArray *rp_allocate_internal_array(RpCap *cap, size_t count);

// The info table of an internal object of `type`, whose first `pointers` fields are pointers.
#define RP_RECORD_INFO(type, pointers)                                                             \
  {.size_words = RP_WORDS_OF(type), .pointer_count = (pointers), .kind = RP_RECORD, .name = #type}
