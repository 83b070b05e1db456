// The synchronisation objects of threads, as far as inline primops need their layout.
#pragma once

#include "reprise/heap/allocate.h"

// The header of a thread, or of any other element of a queue. Outside a queue both links are NULL.
typedef struct RpWaiter {
  const RpInfo *info;
  struct RpWaiter *next;
  struct RpWaiter *previous;
} RpWaiter;

// A doubly linked queue, embedded in a heap object.
typedef struct RpQueue {
  RpWaiter *first;
  RpWaiter *last;
} RpQueue;

// The waiters of an empty MVar are readers followed by takers. Those of a full MVar are putters.
typedef struct RpMVar {
  const RpInfo *info;
  RpQueue waiters;
  RpWord value; // 0 if the MVar is empty
} RpMVar;

// See Note [Transactions] in rts/stm/stm.h.
typedef struct RpTVar {
  const RpInfo *info;
  RpWord value;
  RpQueue watches;
  RpWord scope; // the last scope in which the variable was logged
} RpTVar;

// RP_NO_SCOPE is the value of cap->transaction.scope outside a transaction. RP_NEVER_LOGGED is the
// `scope` of a new variable.
enum { RP_NO_SCOPE, RP_NEVER_LOGGED };

extern const RpInfo rp_mvar_info, rp_tvar_info;

// Calls rp_fail_check to report that `primop` was used outside a transaction.
[[noreturn, gnu::cold]] void rp_fail_outside_transaction(RpCap *cap, const RpWord *callers,
                                                         const char *source_position,
                                                         const char *primop);

// Grows the log so that another entry fits. Outside a transaction, reports a failed check instead.
RP_SLOW_PATH void rp_grow_log(RpCap *cap);

// Must be called before a transaction reads or writes `variable`.
RP_INLINE void rp_log_access(RpCap *cap, RpTVar *variable) {
  RpTransaction *transaction = &cap->transaction;
  if (variable->scope == transaction->scope)
    return;
  if (RP_UNLIKELY(transaction->top == transaction->limit))
    rp_grow_log(cap);
  variable->scope = transaction->scope;
  *transaction->top++ = (RpLogEntry){variable, variable->value};
}
