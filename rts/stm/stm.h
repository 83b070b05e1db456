// The STM layer: transactions and their logs. It is at the same level as the thread layer, and the
// two depend on each other.
//
// Invariants
// - Only one running transaction's writes are in the variables. A suspended transaction's are
// undone.
// - The log is empty outside a transaction, and there `top` equals `limit`.
// - For each variable that the current scope has accessed, the log holds its value before the first
//   access.
// - A transaction that is not doomed has read only values that are still current.
// - A thread that is blocked in retry# watches each variable in its log.
//
// Note [Transactions]
// ~~~~~~~~~~~~~~~~~~~
// The semantics are those of Harris, Marlow, Peyton Jones and Herlihy, "Composable memory
// transactions" (2005). The implementation differs: it uses direct update with an undo log. Only
// one thread runs at a time, so a transaction writes in place, and a commit only wakes the watchers
// of the modified variables. The first access to a variable in each *scope* logs its value.
// catchRetry# and catchSTM# begin a new scope and save the log's length. A rollback restores the
// values from the end of the log back to that length, and keeps the entries, because they are still
// part of the read set.
//
// When a thread is suspended inside a transaction, its writes are saved and rolled back. When it
// resumes, the writes are reapplied and the transaction is validated: each variable must still hold
// the value that was read. If validation fails, the thread is *doomed* and its transaction
// restarts. So a transaction never sees an inconsistent state, and is validated only after
// preemption. Validation is linear in the log's length, so a long transaction gets extra time
// slices; it might otherwise make no progress.
//
// Note [Parallel transactions]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// With several capabilities, a running transaction holds a sequence lock, as in the transactional
// mutex lock of Dalessandro et al. (2010). Transactions thus take turns, and reads and writes stay
// inline. A suspended transaction releases the lock. The holder may park for a collection, so a
// capability that waits for the lock serves its requests. At the end of a time slice the holder
// lets a waiter go first. A transaction that is resumed to receive an exception does not wait: if
// it cannot get the lock, it is doomed and has an empty log. readTVarIO# only reads the sequence
// number.
#pragma once

#include "reprise/thread/concurrent.h"

RP_INLINE bool rp_in_transaction(const RpCap *cap) {
  return cap->transaction.scope != RP_NO_SCOPE;
}

RP_INLINE size_t rp_get_log_length(const RpTransaction *transaction) {
  return (size_t)(transaction->top - transaction->start);
}

RP_INLINE void rp_begin_scope(RpTransaction *transaction) {
  transaction->scope = RP_NEVER_LOGGED + ++transaction->next_scope_id;
}

RP_INLINE void rp_open_log(RpTransaction *transaction) {
  RP_ASSERT(transaction->scope == RP_NO_SCOPE && transaction->top == transaction->start,
            "the log is empty outside a transaction");
  transaction->limit = transaction->end;
  rp_begin_scope(transaction);
}

// Waits for the lock. Returns false if `cap` has a request to serve first.
RP_SLOW_PATH bool rp_lock_transactions_slow_path(RpCap *cap);
RP_SLOW_PATH void rp_unlock_transactions(RpCap *cap);

RP_INLINE bool rp_try_lock_transactions(RpCap *cap) {
  return RP_LIKELY(!cap->is_parallel) || cap->transaction.holds_lock ||
         rp_lock_transactions_slow_path(cap);
}

// For a capability that is about to resume a transaction. It may let a collection run.
void rp_wait_for_transaction_lock(RpCap *cap);
// Whether the running transaction holds the lock while another capability waits for it.
bool rp_delays_transactions(const RpCap *cap);

// Returns the last committed value of `variable`, or 0 if `cap` has a request to serve first.
RpWord rp_read_committed_value(RpCap *cap, const RpTVar *variable);

// Also releases the lock.
RP_INLINE void rp_close_log(RpCap *cap) {
  RpTransaction *transaction = &cap->transaction;
  if (RP_UNLIKELY(transaction->holds_lock))
    rp_unlock_transactions(cap);
  transaction->top = transaction->limit = transaction->start;
  transaction->scope = RP_NO_SCOPE;
  transaction->old_words = 0;
  transaction->extra_slices = 0;
}

// Undoes the writes that were made since the log had `length` entries.
void rp_undo_writes(RpCap *cap, size_t length);

// Saves the running thread's log in its object, and rolls back its writes.
RP_SLOW_PATH void rp_suspend_transaction(RpCap *cap);
// Restores the running thread's log and writes. Sets `doomed` if a logged variable has changed.
RP_SLOW_PATH void rp_revalidate_transaction(RpCap *cap);
