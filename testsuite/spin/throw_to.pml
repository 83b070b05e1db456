// Note [Throwing to a thread] and Note [Wait locks]: rts/thread/async.c, rts/thread/wait.c,
// primops/mvar.c, and rp_thread_finish in rts/thread/thread.c.
//
// Each thread has its own capability. Thread 0 throws to thread 1, and so does thread 2 unless it
// fills the MVar. Thread 1 finishes, throws back to thread 0, or takes the MVar. Each may be masked.
// An exception is either caught, which ends the current operation, or kills the thread.
//
// FAULT_DECIDE_WITHOUT_MVAR_LOCK  The thrower takes every wait lock except that of the MVar.
// FAULT_FINISHED_CHECK_UNLOCKED   The thrower tests only before the lock whether the target has finished.
// FAULT_FINISH_UNLOCKED           A thread finishes without its lock.
// FAULT_MVAR_CHECK_UNLOCKED       takeMVar# tests for a pending exception before it takes the lock.
// FAULT_THROWER_NOT_INTERRUPTIBLE A masked thread that waits in throwTo cannot receive an exception.
// FAULT_NO_SAFEPOINT_REQUEST      The thrower does not request a safepoint from the target.
// FAULT_WAIT_NOT_CANCELLED        An interrupted thrower stays in the queue of its target.
#include "common.pml"

#define THREAD_COUNT 3
#define MVAR_LOCK THREAD_COUNT
#define LOCK_COUNT (THREAD_COUNT + 1)

// UNWINDING is RP_THREAD_RUNNABLE, while the thread belongs to the capability of a thrower.
mtype = { RUNNABLE, UNWINDING, ON_MVAR, THROWING, FINISHED };

mtype state[THREAD_COUNT] = RUNNABLE;
bool is_masked[THREAD_COUNT];
byte queued_on[THREAD_COUNT] = NONE;   // the thread whose `throwers` holds this thread
bool has_pending_exception[THREAD_COUNT];
bool has_request[THREAD_COUNT];
bool locks[LOCK_COUNT];
bool is_mvar_full, has_mvar_waiter;

// These exist only for the assertions. The first is indexed by the thrower.
byte delivery_count[THREAD_COUNT];
bool was_interrupted[THREAD_COUNT];

#define HAS_THROWER(thread) (queued_on[0] == thread || queued_on[1] == thread || queued_on[2] == thread)
#ifdef FAULT_THROWER_NOT_INTERRUPTIBLE
#define CAN_RECEIVE(thread) (state[thread] == ON_MVAR || state[thread] == THROWING && !is_masked[thread])
#define IS_THROW_INTERRUPTED (has_pending_exception[_pid] && !is_masked[_pid])
#else
#define CAN_RECEIVE(thread) (state[thread] == ON_MVAR || state[thread] == THROWING)
#define IS_THROW_INTERRUPTED has_pending_exception[_pid]
#endif

#ifdef FAULT_DECIDE_WITHOUT_MVAR_LOCK
#define LAST_LOCK (MVAR_LOCK - 1)
#else
#define LAST_LOCK MVAR_LOCK
#endif

inline lock_all_waits() {
  for (index : 0 .. LAST_LOCK) {
    acquire_lock(locks[index])
  }
}

inline unlock_all_waits() {
  for (index : 0 .. LAST_LOCK) {
    release_lock(locks[index])
  }
}

// rp_wake_thread
inline wake_thread(thread, expected_state) {
  d_step { assert(state[thread] == expected_state); state[thread] = RUNNABLE }
}

// Removes any one thrower of `thread` from the queue, and stores it in `index`.
inline dequeue_thrower(thread) {
  atomic {
    if
    :: queued_on[0] == thread -> index = 0
    :: queued_on[1] == thread -> index = 1
    :: queued_on[2] == thread -> index = 2
    fi;
    queued_on[index] = NONE
  }
}

inline record_delivery(thrower, thread) {
  d_step {
    delivery_count[thrower]++;
    assert(delivery_count[thrower] == 1 && state[thread] != FINISHED);
    was_interrupted[thread] = true
  }
}

// rp_thread_finish
inline finish_thread(thread) {
#ifndef FAULT_FINISH_UNLOCKED
  acquire_lock(locks[thread]);
#endif
  state[thread] = FINISHED;
  do
  :: HAS_THROWER(thread) -> dequeue_thrower(thread); wake_thread(index, THROWING)
  :: else -> break
  od;
#ifndef FAULT_FINISH_UNLOCKED
  release_lock(locks[thread])
#endif
}

// rp_deliver_pending_exception. Another thread may have interrupted the thrower meanwhile.
inline deliver_pending_exception() {
  acquire_lock(locks[_pid]);
  if
  :: HAS_THROWER(_pid) ->
    dequeue_thrower(_pid);
    record_delivery(index, _pid);
    wake_thread(index, THROWING)
  :: else
  fi;
  has_pending_exception[_pid] = HAS_THROWER(_pid);
  release_lock(locks[_pid])
}

// rp_take_if_blocked
inline take_blocked_thread(thread) {
  if
  :: state[thread] == ON_MVAR -> has_mvar_waiter = false
  :: else ->
#ifndef FAULT_WAIT_NOT_CANCELLED
    d_step { index = queued_on[thread]; queued_on[thread] = NONE };
    has_pending_exception[index] = HAS_THROWER(index)
#endif
  fi;
  state[thread] = UNWINDING
}

// rp_raise_in_thread
inline raise_in_thread(thread) {
  record_delivery(_pid, thread);
  if
  :: true -> finish_thread(thread)
  :: true ->
    acquire_lock(locks[thread]);
    wake_thread(thread, UNWINDING);
    release_lock(locks[thread])
  fi
}

// The thread is suspended until it is woken, or until a thrower has killed it.
inline wait_until_woken() {
  if
  :: state[_pid] == RUNNABLE
  :: state[_pid] == FINISHED -> goto finished
  fi
}

// rp_throw_to and wait_for_target. The wait frame retries the operation.
inline throw_to(target) {
  do
  :: was_interrupted[_pid] || state[target] == FINISHED -> break
  :: else ->
    lock_all_waits();
    if
    :: CAN_RECEIVE(target) ->
      take_blocked_thread(target);
      unlock_all_waits();
      raise_in_thread(target);
      break
#ifndef FAULT_FINISHED_CHECK_UNLOCKED
    :: state[target] == FINISHED -> unlock_all_waits(); break
#endif
    :: else
    fi;
    if
    :: IS_THROW_INTERRUPTED -> unlock_all_waits(); deliver_pending_exception()
    :: else ->
      state[_pid] = THROWING;
      queued_on[_pid] = target;
      has_pending_exception[target] = true;
#ifndef FAULT_NO_SAFEPOINT_REQUEST
      has_request[target] = true;
#endif
      unlock_all_waits();
      wait_until_woken();
      break
    fi
  od;
  assert(delivery_count[_pid] == 1 || state[target] == FINISHED || was_interrupted[_pid])
}

// run_in_parallel and block_on_mvar
inline take_mvar() {
  do
  :: was_interrupted[_pid] -> break
  :: else ->
#ifdef FAULT_MVAR_CHECK_UNLOCKED
    is_interrupted = has_pending_exception[_pid];
    acquire_lock(locks[MVAR_LOCK]);
#else
    acquire_lock(locks[MVAR_LOCK]);
    is_interrupted = has_pending_exception[_pid];
#endif
    if
    :: is_mvar_full -> is_mvar_full = false; release_lock(locks[MVAR_LOCK]); break
    :: !is_mvar_full && is_interrupted -> release_lock(locks[MVAR_LOCK]); deliver_pending_exception()
    :: else ->
      state[_pid] = ON_MVAR;
      has_mvar_waiter = true;
      release_lock(locks[MVAR_LOCK]);
      wait_until_woken();
      break
    fi
  od
}

// try_put
inline put_mvar() {
  acquire_lock(locks[MVAR_LOCK]);
  if
  :: has_mvar_waiter -> has_mvar_waiter = false; wake_thread(1, ON_MVAR)
  :: else -> is_mvar_full = true
  fi;
  release_lock(locks[MVAR_LOCK])
}

// An unmasked loop that only an exception ends. It reaches run_safepoint only on request.
inline loop_until_interrupted() {
  do
  :: was_interrupted[_pid] -> break
  :: !was_interrupted[_pid] && has_request[_pid] ->
    has_request[_pid] = false;
    if
    :: has_pending_exception[_pid] -> deliver_pending_exception()
    :: else
    fi
  od
}

active [THREAD_COUNT] proctype thread() {
  byte index;
  bool is_interrupted;
  if
  :: _pid != 2 -> is_masked[_pid] = true
  :: true
  fi;
  if
  :: _pid != 1 -> throw_to(1)
  :: _pid == 1 -> throw_to(0)
  :: _pid == 1 -> take_mvar()
  :: _pid == 1 && !is_masked[_pid] -> loop_until_interrupted()
  :: _pid == 1
  :: _pid == 2 -> put_mvar()
  fi;
  finish_thread(_pid);
finished:
  skip
}
