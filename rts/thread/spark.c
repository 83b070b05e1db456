#include "rts/thread/spark.h"

#include <string.h>

#include "reprise/eval/eval.h"
#include "rts/gc/trace.h"
#include "rts/thread/steal.h"
#include "rts/thread/wait.h"

// Each collection scans the pools.
enum { MAX_SPARKS = 1 << 15 };

static bool is_unevaluated(RpWord pointer) {
  if (RP_TAG(pointer))
    return false;
  RpKind kind = RP_LOAD_ACQUIRE(((const RpThunk *)pointer)->info)->kind;
  return kind == RP_THUNK || kind == RP_SELECTOR || kind == RP_CAF;
}

void rp_add_spark(RpCap *cap, RpWord pointer) {
  RpSparkPool *pool = &cap->local_scheduler->sparks;
  if (!cap->is_parallel || !is_unevaluated(pointer) || RP_LOAD_RELAXED(pool->count) == MAX_SPARKS)
    return;
  rp_lock(cap, &pool->lock);
  if (pool->first > pool->count) {
    memmove(pool->thunks.items, pool->thunks.items + pool->first, pool->count * sizeof(RpWord));
    pool->thunks.count = pool->count;
    pool->first = 0;
  }
  rp_vector_push(cap, &pool->thunks, pointer);
  pool->created_count++;
  RP_STORE_RELAXED(pool->count, pool->count + 1);
  rp_unlock(cap, &pool->lock);
  RpCap *sleeping = RP_LOAD_RELAXED(rp_get_scheduler(cap)->idle_count)
                        ? rp_find_sleeping_capability(cap->runtime)
                        : nullptr;
  if (sleeping)
    rp_wake_capability(sleeping);
}

static RpWord take_from_pool(RpCap *cap, RpSparkPool *pool) {
  RpWord spark = 0;
  if (!RP_LOAD_RELAXED(pool->count))
    return spark;
  rp_lock(cap, &pool->lock);
  for (; !spark && pool->count; pool->first++) {
    RP_STORE_RELAXED(pool->count, pool->count - 1);
    if (is_unevaluated(pool->thunks.items[pool->first]))
      spark = pool->thunks.items[pool->first];
  }
  pool->converted_count += spark != 0;
  rp_unlock(cap, &pool->lock);
  return spark;
}

RpWord rp_take_spark(RpCap *cap) {
  const RpRuntime *runtime = cap->runtime;
  RpWord spark = 0;
  for (unsigned i = 0; !spark && i < runtime->cap_count; i++)
    spark = take_from_pool(
        cap, &runtime->caps[(cap->index + i) % runtime->cap_count]->local_scheduler->sparks);
  return spark;
}

bool rp_has_sparks(const RpRuntime *runtime) {
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    if (RP_LOAD_RELAXED(cap->local_scheduler->sparks.count))
      return true;
  }
  return false;
}

// The frame stays on the stack, and ignores the value of each spark. An exception ends the thread;
// the thunk raises it again for whoever needs its value.
static RP_CODE(evaluate_next_spark) {
  cap->result_reps = nullptr;
  bool has_other_work = cap->first_runnable || RP_LOAD_RELAXED(cap->local_scheduler->inbox);
  RpWord spark = has_other_work ? 0 : rp_take_spark(cap);
  if (spark)
    RP_JUMP(rp_evaluate, spark);
  sp += rp_get_frame_words(sp);
  RP_RETURN_NOTHING();
}

bool rp_start_spark_thread(RpCap *cap) {
  static const RpInfo frame_info = RP_FRAME_INFO(evaluate_next_spark, "w", "");
  if (!rp_has_sparks(cap->runtime))
    return false;
  rp_append_to_run_queue(cap, rp_thread_new_with_frame(cap, &frame_info, 0));
  return true;
}

// The collection may have removed a CAF from its table, so a spark must not revive it.
void rp_prune_sparks(RpCollector *collector, RpCap *owner) {
  RpSparkPool *pool = &owner->local_scheduler->sparks;
  size_t kept_count = 0;
  for (size_t i = pool->first; i < pool->thunks.count; i++) {
    RpWord spark = pool->thunks.items[i];
    if (rp_has_survived(collector, &spark) && is_unevaluated(spark) &&
        (!collector->major || rp_range_contains(owner->heap->objects, spark)))
      pool->thunks.items[kept_count++] = spark;
  }
  pool->first = 0;
  pool->thunks.count = kept_count;
  RP_STORE_RELAXED(pool->count, kept_count);
}
