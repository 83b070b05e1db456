// Sleeping threads form a pairing heap ordered by `deadline_ns`: Fredman, Sedgewick, Sleator and
// Tarjan, "The pairing heap" (1986). The nodes are the thread objects, so the write barrier covers
// the heap. `timer_heap_child` is a thread's first child, `links.next` is its next sibling, and
// `links.previous` is its previous sibling or, for a first child, its parent.
#include "rts/thread/sleep.h"

#include "rts/base/clock.h"
#include "rts/thread/wait.h"

enum { MICROSECOND_NS = 1000, SIMULATED_STEP_NS = MICROSECOND_NS };

RpWord rp_get_time_ns(RpCap *cap) {
  if (cap->runtime->options.has_schedule_seed)
    return rp_get_scheduler(cap)->simulated_ns += SIMULATED_STEP_NS;
  return rp_read_clock_ns(CLOCK_MONOTONIC);
}

// Melds the heaps `a` and `b`, either of which may be NULL.
static RpThread *meld_heaps(RpCap *cap, RpThread *a, RpThread *b) {
  if (!a || !b)
    return a ? a : b;
  RpThread *parent = b->deadline_ns < a->deadline_ns ? b : a;
  RpThread *child = parent == a ? b : a;
  if (parent->timer_heap_child)
    rp_set_link(cap, &parent->timer_heap_child->links.previous, child);
  rp_set_link(cap, &child->links.next, parent->timer_heap_child);
  rp_set_link(cap, &child->links.previous, parent);
  rp_set_link(cap, &parent->timer_heap_child, child);
  return parent;
}

// Removes and returns the first heap of `*list`, or returns NULL.
static RpThread *pop_sibling(RpThread **list) {
  RpThread *first = *list;
  if (first) {
    *list = (RpThread *)first->links.next;
    first->links.next = first->links.previous = nullptr;
  }
  return first;
}

// The two-pass variant: melds pairs from left to right, and then the results from right to left.
static RpThread *meld_siblings(RpCap *cap, RpThread *siblings) {
  RpThread *pairs = nullptr;
  while (siblings) {
    RpThread *first = pop_sibling(&siblings);
    RpThread *pair = meld_heaps(cap, first, pop_sibling(&siblings));
    rp_set_link(cap, &pair->links.next, pairs);
    pairs = pair;
  }
  RpThread *heap = nullptr;
  while (pairs)
    heap = meld_heaps(cap, pop_sibling(&pairs), heap);
  return heap;
}

void rp_remove_from_timer_heap(RpCap *cap, RpThread *thread) {
  RpScheduler *scheduler = rp_get_scheduler(cap);
  RpThread *previous = (RpThread *)thread->links.previous;
  RpWaiter *next = thread->links.next;
  if (!previous)
    RP_STORE_RELAXED(scheduler->timer_heap_root, nullptr);
  else if (previous->timer_heap_child == thread)
    rp_set_link(cap, &previous->timer_heap_child, next);
  else
    rp_set_link(cap, &previous->links.next, next);
  if (next)
    rp_set_link(cap, &next->previous, previous);
  RpThread *children = meld_siblings(cap, thread->timer_heap_child);
  thread->links.next = thread->links.previous = nullptr;
  thread->timer_heap_child = nullptr;
  RP_STORE_RELAXED(scheduler->timer_heap_root,
                   meld_heaps(cap, scheduler->timer_heap_root, children));
}

void rp_wake_sleeping_threads(RpCap *cap) {
  RpScheduler *scheduler = rp_get_scheduler(cap);
  if (!RP_LOAD_RELAXED(scheduler->timer_heap_root))
    return;
  RpWord now_ns = rp_get_time_ns(cap);
  RpLock *lock = rp_lock_wait(cap, RP_EVENT_LOCK);
  for (RpThread *first; (first = scheduler->timer_heap_root) && first->deadline_ns <= now_ns;) {
    rp_remove_from_timer_heap(cap, first);
    rp_wake_thread(cap, first);
  }
  rp_unlock_wait(lock);
}

static RP_CODE(sleep_until);
RP_DEFINE_WAIT_FRAME(sleeping_info, sleep_until, "ww");

static RP_CODE(sleep_until) {
  RP_SAVE();
  rp_push_wait_frame(cap, &sleeping_info, r0, 0);
  RpScheduler *scheduler = rp_get_scheduler(cap);
  RpLock *lock = rp_lock_wait(cap, RP_EVENT_LOCK);
  if (rp_is_interrupted(cap)) {
    rp_unlock_wait(lock);
    RP_JUMP(rp_interrupt_operation, RP_UNSET);
  }
  RpThread *thread = rp_block_thread(cap, RP_THREAD_SLEEPING);
  thread->deadline_ns = r0;
  RpThread *root = meld_heaps(cap, scheduler->timer_heap_root, thread);
  RP_STORE_RELAXED(scheduler->timer_heap_root, root);
  rp_unlock_wait(lock);
  if (root == thread)
    rp_interrupt_await(&scheduler->io);
  RP_JUMP(rp_run_next_thread, RP_UNSET);
}

RP_CODE(rp_sleep) {
  RpWord now_ns = rp_get_time_ns(cap);
  RpWord microseconds = (RpInt)r0 < 0 ? 0 : r0;
  bool overflows = microseconds > (RP_NO_DEADLINE - now_ns) / MICROSECOND_NS;
  RP_JUMP(sleep_until, overflows ? RP_NO_DEADLINE : now_ns + microseconds * MICROSECOND_NS);
}
