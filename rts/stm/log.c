#include "rts/stm/stm.h"

#include <stdlib.h>

#include "reprise/base/failure.h"
#include "rts/base/base.h"
#include "rts/thread/queue.h"

enum { INITIAL_CAPACITY = 64, EXTRA_NS_PER_ENTRY = 100 };

typedef struct SavedEntry {
  RpTVar *variable;
  RpWord old_value;
  RpWord after;
} SavedEntry;

typedef struct RpSavedLog {
  const RpInfo *info;
  RpArray *entries;
  RpWord scope;
} RpSavedLog;

const RpInfo rp_tvar_info = {.size_words = RP_WORDS_OF(RpTVar),
                             .pointer_count = 3,
                             .kind = RP_TVAR,
                             .name = "a transactional variable"};

void rp_fail_outside_transaction(RpCap *cap, const RpWord *callers, const char *source_position,
                                 const char *primop) {
  rp_fail_check(cap, callers, source_position, "%s outside atomically#", primop);
}

RP_SLOW_PATH void rp_grow_log(RpCap *cap) {
  if (!rp_in_transaction(cap))
    rp_fail_outside_transaction(cap, nullptr, nullptr, "readTVar# or writeTVar#");
  RpTransaction *transaction = &cap->transaction;
  size_t length = rp_get_log_length(transaction);
  size_t capacity = length ? 2 * length : INITIAL_CAPACITY;
  RpLogEntry *entries = realloc(transaction->start, capacity * sizeof(RpLogEntry));
  if (!entries)
    rp_fail_out_of_memory(cap);
  transaction->start = entries;
  transaction->top = entries + length;
  transaction->limit = transaction->end = entries + capacity;
}

static void set_value(RpCap *cap, RpTVar *variable, RpWord value) {
  if (variable->value != value)
    rp_write(cap, &variable->value, value);
}

void rp_undo_writes(RpCap *cap, size_t length) {
  RP_ASSERT(length <= rp_get_log_length(&cap->transaction) || cap->thread->doomed,
            "a scope's entries are in the log");
  const RpLogEntry *log = cap->transaction.start;
  for (size_t i = rp_get_log_length(&cap->transaction); i > length; i--)
    set_value(cap, log[i - 1].variable, log[i - 1].old_value);
}

RP_SLOW_PATH void rp_suspend_transaction(RpCap *cap) {
  static const RpInfo info = RP_RECORD_INFO(RpSavedLog, 1);
  RpTransaction *transaction = &cap->transaction;
  size_t length = rp_get_log_length(transaction);
  RpArray *array = rp_allocate_internal_array(cap, length * RP_WORDS_OF(SavedEntry));
  SavedEntry *entries = (SavedEntry *)array->elements;
  while (length--) {
    RpLogEntry entry = transaction->start[length];
    entries[length] = (SavedEntry){entry.variable, entry.old_value, entry.variable->value};
    set_value(cap, entry.variable, entry.old_value);
  }
  RpSavedLog *saved = rp_allocate(cap, RP_WORDS_OF(RpSavedLog));
  *saved = (RpSavedLog){&info, array, transaction->scope};
  rp_set_link(cap, &cap->thread->saved_log, saved);
  rp_close_log(cap);
}

// The log is restored even for a doomed thread, so that there is only one rollback path.
RP_SLOW_PATH void rp_revalidate_transaction(RpCap *cap) {
  RpTransaction *transaction = &cap->transaction;
  RpThread *thread = cap->thread;
  const RpArray *array = thread->saved_log->entries;
  rp_open_log(transaction);
  transaction->scope = thread->saved_log->scope;
  thread->saved_log = nullptr;
  if (!rp_try_lock_transactions(cap)) {
    thread->doomed = true;
    return;
  }
  const SavedEntry *end = (const SavedEntry *)(array->elements + array->count);
  for (const SavedEntry *entry = (const SavedEntry *)array->elements; entry < end; entry++) {
    RpTVar *variable = entry->variable;
    thread->doomed |= variable->value != entry->old_value;
    if (transaction->top == transaction->limit)
      rp_grow_log(cap);
    *transaction->top++ = (RpLogEntry){variable, variable->value};
    set_value(cap, variable, entry->after);
  }
  transaction->extra_slices =
      rp_get_log_length(transaction) * EXTRA_NS_PER_ENTRY / cap->runtime->options.slice_ns;
}
