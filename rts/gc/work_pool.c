#include "rts/gc/work_pool.h"

#include <string.h>

// Fewer slots than this are likely to be the tail of a list, which only one worker can trace.
enum { MIN_DIVISIBLE_SLOTS = 4 };

static void update_flags(RpWorkPool *pool, const RpGreyLists *shared) {
  bool has_work = shared->slots.count || shared->objects.count || shared->ranges.count;
  bool needs_work = !has_work && pool->idle_count;
  RP_STORE_RELAXED(pool->has_work, has_work);
  if (pool->needs_work != needs_work)
    RP_STORE_RELAXED(pool->needs_work, needs_work);
  if (!has_work && !pool->active_count)
    RP_STORE_RELAXED(pool->has_finished, true);
}

// Moves the oldest 1 / `divisor` of the entries, rounded up.
static void move_entries(RpCap *cap, RpVector *to, RpVector *from, size_t entry_words,
                         size_t divisor) {
  size_t moved_words = (from->count / entry_words + divisor - 1) / divisor * entry_words;
  if (!moved_words)
    return;
  memcpy(rp_vector_extend(cap, to, moved_words), from->items, moved_words * sizeof(RpWord));
  from->count -= moved_words;
  memmove(from->items, from->items + moved_words, from->count * sizeof(RpWord));
}

static void move_work(RpCap *cap, RpGreyLists *to, RpGreyLists *from, size_t divisor) {
  move_entries(cap, &to->slots, &from->slots, 1, divisor);
  move_entries(cap, &to->objects, &from->objects, 1, divisor);
  move_entries(cap, &to->ranges, &from->ranges, RP_WORDS_OF(RpGreyRange), divisor);
}

bool rp_join_work_pool(RpCap *cap, RpWorkPool *pool) {
  rp_lock(cap, &pool->lock);
  bool has_joined = !pool->has_finished;
  pool->active_count += has_joined;
  rp_unlock(cap, &pool->lock);
  return has_joined;
}

void rp_donate_work(RpCap *cap, RpWorkPool *pool) {
  RpGreyLists *grey = &cap->local_heap->grey;
  if (grey->slots.count < MIN_DIVISIBLE_SLOTS && !grey->objects.count && !grey->ranges.count)
    return;
  RpGreyLists *shared = &cap->heap->shared_grey;
  rp_lock(cap, &pool->lock);
  if (pool->needs_work) {
    move_work(cap, shared, grey, 2);
    update_flags(pool, shared);
  }
  rp_unlock(cap, &pool->lock);
}

bool rp_wait_for_work(RpCap *cap, RpWorkPool *pool) {
  RpGreyLists *shared = &cap->heap->shared_grey;
  rp_lock(cap, &pool->lock);
  pool->active_count--;
  pool->idle_count++;
  update_flags(pool, shared);
  while (!pool->has_work) {
    rp_unlock(cap, &pool->lock);
    for (unsigned attempt_count = 0; !RP_LOAD_RELAXED(pool->has_work);) {
      if (RP_LOAD_RELAXED(pool->has_finished))
        return false;
      rp_back_off(cap, &attempt_count);
    }
    rp_lock(cap, &pool->lock);
  }
  move_work(cap, &cap->local_heap->grey, shared, pool->idle_count);
  pool->active_count++;
  pool->idle_count--;
  update_flags(pool, shared);
  rp_unlock(cap, &pool->lock);
  return true;
}
