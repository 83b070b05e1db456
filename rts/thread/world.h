// Stopping all other capabilities.
//
// Note [Stopping the world]
// ~~~~~~~~~~~~~~~~~~~~~~~~~
// A capability touches the heap only while its `is_running` flag is set. To set the flag, it stores
// true and then reads `leader`. A capability that needs a collection becomes `leader` with a
// compare-and-swap, and then waits until every other flag is clear. Both sides use sequentially
// consistent accesses, so at least one sees the other, as in Dekker's algorithm.
//
// The leader requests a safepoint from each running capability, which then *parks*: it clears its
// flag, and runs the leader's parallel jobs until the world restarts. An idle capability is not
// running, and is not woken. A capability in a safe call is revoked: Note [Safe calls].
//
// A *pause* is a stop that moves no object, so code that is not at a safepoint can request one. It
// takes precedence over a leader that is still waiting. testsuite/spin/world.pml models the
// protocol.
#pragma once

#include "rts/base/lock.h"
#include "rts/gc/gc.h"

typedef struct RpWorld {
  alignas(RP_CACHE_LINE_BYTES) RpCap *leader;
  bool is_paused;
  RpLock pause_lock;
  RpParallelJob *job; // NULL unless capabilities may join it
  void *job_context;
  RpWord job_id;
  alignas(RP_CACHE_LINE_BYTES) unsigned parked_count;
  unsigned helper_count; // the capabilities that are inside `job`
} RpWorld;

// The next three functions may let a collection run, so the caller must be at a safepoint. If
// another capability is already the leader, rp_try_stop_world parks and returns false.
bool rp_try_stop_world(RpCap *cap);
void rp_stop_world(RpCap *cap);
// Sets `is_running`, as soon as the world is neither stopped nor paused.
void rp_join_world(RpCap *cap);
void rp_restart_world(RpCap *cap);

// Whether another capability waits for this one to call rp_join_world.
bool rp_is_world_stopping(const RpCap *cap);

// These calls do not nest, and the caller holds no lock.
void rp_pause_world(RpCap *cap);
void rp_unpause_world(RpCap *cap);

// Waits until another capability's private `object` is shared: RpSchedulerHooks.
bool rp_share_object(RpCap *cap, RpWord object);

// The callbacks of RpCollectorClient.
unsigned rp_count_waiting_helpers(RpCap *cap);
void rp_run_in_parallel(RpCap *cap, RpParallelJob *job, void *context, bool wakes_idle);
