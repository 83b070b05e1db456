// The sequence lock of Note [Parallel transactions]. The number is odd while the lock is held.
#include "rts/base/clock.h"
#include "rts/stm/stm.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/switch.h"

// Each read of the number takes its cache line from the holder, so a waiter reads it rarely.
enum { BACK_OFF_STEPS = 16 };

// How long a preempted transaction waits for another to take the lock.
enum { HAND_OVER_NS = 3 * 1000 * 1000 };

static RpWord *get_sequence(const RpCap *cap) {
  return &rp_get_scheduler(cap)->transaction_sequence;
}

static bool *get_waiter_flag(const RpCap *cap) {
  return &rp_get_scheduler(cap)->has_transaction_waiter;
}

static void set_waiter_flag(const RpCap *cap, bool has_waiter) {
  if (RP_LOAD_RELAXED(*get_waiter_flag(cap)) != has_waiter)
    RP_STORE_RELAXED(*get_waiter_flag(cap), has_waiter);
}

// Returns false if `cap` has a request to serve.
static bool wait_for_holder(RpCap *cap, unsigned *attempt_count) {
  set_waiter_flag(cap, true);
  for (int i = 0; i < BACK_OFF_STEPS; i++) {
    if (RP_LOAD_RELAXED(cap->requests))
      return false;
    rp_back_off(cap, attempt_count);
  }
  return true;
}

RP_SLOW_PATH bool rp_lock_transactions_slow_path(RpCap *cap) {
  unsigned attempt_count = 0;
  do {
    RpWord sequence = RP_LOAD_RELAXED(*get_sequence(cap));
    cap->transaction.holds_lock =
        sequence % 2 == 0 && __atomic_compare_exchange_n(get_sequence(cap), &sequence, sequence + 1,
                                                         false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
  } while (!cap->transaction.holds_lock && wait_for_holder(cap, &attempt_count));
  if (attempt_count && cap->transaction.holds_lock)
    set_waiter_flag(cap, false);
  return cap->transaction.holds_lock;
}

bool rp_delays_transactions(const RpCap *cap) {
  return cap->transaction.holds_lock && RP_LOAD_RELAXED(*get_waiter_flag(cap));
}

void rp_wait_for_transaction_lock(RpCap *cap) {
  if (!cap->is_parallel)
    return;
  RpWord sequence = RP_LOAD_RELAXED(*get_sequence(cap));
  RpWord deadline_ns = rp_read_clock_ns(CLOCK_MONOTONIC) + HAND_OVER_NS;
  for (unsigned attempt_count = 0;; rp_back_off(cap, &attempt_count)) {
    bool defers = RP_LOAD_RELAXED(*get_waiter_flag(cap)) &&
                  sequence == RP_LOAD_RELAXED(*get_sequence(cap)) &&
                  rp_read_clock_ns(CLOCK_MONOTONIC) < deadline_ns;
    if (!defers && rp_try_lock_transactions(cap))
      break;
    rp_serve_other_capabilities(cap, RP_REQUEST_NURSERY);
  }
  set_waiter_flag(cap, false);
}

RP_SLOW_PATH void rp_unlock_transactions(RpCap *cap) {
  cap->transaction.holds_lock = false;
  RP_STORE_RELEASE(*get_sequence(cap), RP_LOAD_RELAXED(*get_sequence(cap)) + 1);
}

static RpWord get_value_before_transaction(const RpCap *cap, const RpTVar *variable) {
  for (const RpLogEntry *entry = cap->transaction.start; entry < cap->transaction.top; entry++)
    if (entry->variable == variable)
      return entry->old_value;
  return variable->value;
}

RpWord rp_read_committed_value(RpCap *cap, const RpTVar *variable) {
  if (rp_in_transaction(cap))
    return get_value_before_transaction(cap, variable);
  unsigned attempt_count = 0;
  do {
    RpWord sequence = RP_LOAD_ACQUIRE(*get_sequence(cap));
    RpWord value = RP_LOAD_ACQUIRE(variable->value);
    if (sequence % 2 == 0 && sequence == RP_LOAD_RELAXED(*get_sequence(cap)))
      return value;
  } while (wait_for_holder(cap, &attempt_count));
  return 0;
}
