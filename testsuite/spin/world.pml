// Note [Stopping the world] and Note [Safe calls]: rts/thread/world.c and rts/thread/tasks.c.
//
// Task N starts as the owner of capability N, and collects, pauses the world or makes a safe call.
// The last task is a spare worker, which the monitor assigns to a revoked capability. Only task 0
// makes safe calls, and its store to `is_in_safe_call` goes through a store buffer.
//
// FAULT_PLAIN_LEADER         A capability becomes the leader with a plain store.
// FAULT_CHECK_BEFORE_JOIN    A capability reads `leader` before it sets `is_running`.
// FAULT_LEADER_KEEPS_RUNNING A waiting leader does not let a pause go first.
// FAULT_NO_PAUSING_FLAG      A pause waits for a capability that waits for `pause_lock`.
// FAULT_NO_MEMBARRIER        The revoker does not drain the caller's store buffer.
// FAULT_NO_RECHECK           The revoker does not read `is_in_safe_call` again.
// FAULT_NO_REVOCATION        Nothing revokes a capability whose safe call blocks.
#include "common.pml"

#define CAPABILITY_COUNT 2
#define CALLER 0
#define SPARE_WORKER CAPABILITY_COUNT
#define OPERATION_COUNT 2

byte leader = NONE;
bool is_paused, pause_lock;
bool is_running[CAPABILITY_COUNT] = true;
bool is_pausing[CAPABILITY_COUNT];

// The state of capability 0 and of its caller. `tasks_lock` protects the first three variables.
byte owner = CALLER;
bool is_caller_queued, has_revoked_task;
bool tasks_lock;
bool is_in_safe_call, has_slow_return;
bool has_buffered_store;   // whether `is_in_safe_call = false` is in the caller's store buffer

// These exist only for the assertions.
byte user_count[CAPABILITY_COUNT] = 1;   // the tasks that act as the capability's owner
byte mutator_count;
byte stopper_count;   // the collections and pauses in progress
bool has_finished[CAPABILITY_COUNT];

#define IS_WORLD_STOPPING (leader != NONE || is_paused)
#define OTHER (1 - cap)
#ifdef FAULT_NO_PAUSING_FLAG
#define DELAYS_STOP(is_pause) is_running[OTHER]
#else
#define DELAYS_STOP(is_pause) (is_running[OTHER] && !(is_pause && is_pausing[OTHER]))
#endif

inline run_mutator() {
  d_step { mutator_count++; assert(stopper_count == 0 && user_count[cap] == 1) };
  mutator_count--
}

inline run_exclusively() {
  d_step { stopper_count++; assert(stopper_count == 1 && mutator_count == 0) };
  stopper_count--
}

inline drain_store_buffer() {
  d_step {
    is_in_safe_call = is_in_safe_call && !has_buffered_store;
    has_buffered_store = false
  }
}

// rp_join_world
inline join_world() {
#ifdef FAULT_CHECK_BEFORE_JOIN
  is_running[cap] = false;
  !IS_WORLD_STOPPING;
  is_running[cap] = true
#else
  do
  :: is_running[cap] = true;
    if
    :: leader == NONE ->
      if
      :: !is_paused -> break
      :: else
      fi
    :: else
    fi;
    is_running[cap] = false;
    !IS_WORLD_STOPPING
  od
#endif
}

// rp_serve_other_capabilities
inline run_safepoint() {
  if
  :: IS_WORLD_STOPPING -> join_world()
  :: else
  fi
}

// rp_revoke_if_in_safe_call, for capability 0
inline revoke_if_in_safe_call() {
  acquire_lock(tasks_lock);
  if
  :: owner == CALLER && is_in_safe_call ->
    has_slow_return = true;
#ifndef FAULT_NO_MEMBARRIER
    drain_store_buffer();
#endif
    if
#ifdef FAULT_NO_RECHECK
    :: true ->
#else
    :: !is_in_safe_call
    :: else ->
#endif
      has_revoked_task = true;
      is_running[0] = false;
      owner = NONE
    fi
  :: else
  fi;
  release_lock(tasks_lock)
}

// wait_for_other_capabilities
inline wait_for_other_capability(is_pause) {
  do
  :: !DELAYS_STOP(is_pause) -> break
#ifndef FAULT_NO_REVOCATION
  :: DELAYS_STOP(is_pause) && OTHER == 0 && is_in_safe_call -> revoke_if_in_safe_call()
#endif
  od
}

// rp_try_stop_world and rp_restart_world
inline collect_garbage() {
#ifdef FAULT_PLAIN_LEADER
  compare_then_store(leader, NONE, cap, succeeded);
#else
  compare_and_swap(leader, NONE, cap, succeeded);
#endif
  if
  :: succeeded ->
    succeeded = false;
#ifndef FAULT_LEADER_KEEPS_RUNNING
    is_running[cap] = false;
#endif
    wait_for_other_capability(false);
    is_running[cap] = true;
    run_exclusively();
    leader = NONE
  :: else -> join_world()
  fi
}

// rp_pause_world and rp_unpause_world
inline pause_world() {
  is_pausing[cap] = true;
  acquire_lock(pause_lock);
  is_pausing[cap] = false;
  is_paused = true;
  wait_for_other_capability(true);
  run_exclusively();
  is_paused = false;
  release_lock(pause_lock)
}

// enter_capability. The caller holds `tasks_lock`.
inline enter_capability() {
  has_revoked_task = false;
  release_lock(tasks_lock);
  join_world();
  user_count[0]++
}

// rp_reclaim_capability
inline reclaim_capability() {
  drain_store_buffer();
  acquire_lock(tasks_lock);
  has_slow_return = false;
  if
  :: owner == CALLER -> release_lock(tasks_lock); user_count[0]++
  :: owner == NONE -> owner = CALLER; enter_capability()
  :: else ->
    is_caller_queued = true;
    release_lock(tasks_lock);
    owner == CALLER;
    acquire_lock(tasks_lock);
    enter_capability()
  fi
}

// The C function either returns at once, or blocks until the other task has finished.
inline make_safe_call() {
  user_count[0]--;
  drain_store_buffer();
  is_in_safe_call = true;
  if
  :: true
  :: true -> has_finished[1]
  fi;
  has_buffered_store = true;
  if
  :: has_slow_return -> reclaim_capability()
  :: else -> user_count[0]++
  fi
}

// rp_release_capability
inline release_capability() {
  acquire_lock(tasks_lock);
  user_count[cap]--;
  is_running[cap] = false;
  if
  :: cap == 0 -> d_step { owner = (is_caller_queued -> CALLER : NONE); is_caller_queued = false }
  :: else
  fi;
  release_lock(tasks_lock)
}

// An atomic instruction drains the store buffer of the task that executes it.
inline drain_own_store_buffer() {
  if
  :: cap == CALLER -> drain_store_buffer()
  :: else
  fi
}

active [CAPABILITY_COUNT] proctype task() {
  byte cap = _pid;
  byte index;
  bool succeeded;
  for (index : 1 .. OPERATION_COUNT) {
    if
    :: true -> drain_own_store_buffer(); collect_garbage()
    :: true -> drain_own_store_buffer(); pause_world()
    :: cap == CALLER -> make_safe_call()
    :: true -> run_safepoint()
    fi;
    run_mutator()
  }
  drain_own_store_buffer();
  release_capability();
  has_finished[cap] = true
}

active proctype spare_worker() {
  byte cap = 0;
  bool succeeded;
end:
  owner == SPARE_WORKER;
  acquire_lock(tasks_lock);
  enter_capability();
  run_mutator();
  if
  :: collect_garbage()
  :: true
  fi;
  release_capability()
}

// monitor_capability
active proctype monitor() {
#ifndef FAULT_NO_REVOCATION
  revoke_if_in_safe_call();
#endif
  d_step {
    !tasks_lock;
    owner = (owner == NONE && has_revoked_task -> SPARE_WORKER : owner)
  }
}

active proctype store_buffer() {
end:
  do
  :: d_step { has_buffered_store; drain_store_buffer() }
  od
}
