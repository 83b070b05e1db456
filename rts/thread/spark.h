// Sparks: thunks that an idle capability may evaluate in advance (Marlow, Peyton Jones and Singh,
// "Runtime support for multicore Haskell", 2009). A spark does not keep its thunk alive.
#pragma once

#include "rts/base/lock.h"
#include "rts/base/vector.h"
#include "rts/gc/gc.h"

// A zero-initialised pool is empty. It is a queue, from thunks.items[first] to the end.
typedef struct RpSparkPool {
  RpLock lock;
  RpVector thunks;
  size_t first;
  size_t count; // also read without the lock
  RpWord created_count;
  RpWord converted_count; // the sparks that rp_take_spark has returned
} RpSparkPool;

// Has no effect with one capability, if `pointer` is a value, or if the pool is full.
void rp_add_spark(RpCap *cap, RpWord pointer);

// Removes the oldest unevaluated spark of this capability, or else of another. Returns 0 if there
// is none.
RpWord rp_take_spark(RpCap *cap);

bool rp_has_sparks(const RpRuntime *runtime);

// If there are sparks, queues a thread that evaluates them until another thread is runnable.
bool rp_start_spark_thread(RpCap *cap);

// Removes the sparks of `owner` that are evaluated or unreachable, after tracing.
void rp_prune_sparks(RpCollector *collector, RpCap *owner);
