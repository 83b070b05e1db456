// A capability: the state that one OS thread needs in order to run STG code. The state that
// capabilities share is RpRuntime, in rts/base/base.h.
//
// Note [Checks and safepoints]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// Code checks `hp` and `sp` against their limits only where it is entered: at the start of a
// function, a thunk or a loop, and where a call returns. A failed check jumps to rp_poll, which
// reads the live registers' representations from the code's info table. This *safepoint* is the
// only point at which the heap is collected or a thread is preempted.
//
// No other operation triggers a collection. The nursery has slack past its limit for everything
// that can be allocated between two checks, so a heap check is one comparison for any amount, and
// the runtime's C functions allocate without registering roots. rp_request_safepoint forces a
// safepoint by setting both limits so that the next check fails.
#pragma once

#include "reprise/base/assert.h"
#include "reprise/base/events.h"
#include "reprise/base/rep.h"
#include "reprise/base/statistics.h"

// Higher layers define these types. A layer that does not include their headers cannot read their
// fields.
typedef struct RpHeap RpHeap;
typedef struct RpLocalHeap RpLocalHeap;
typedef struct RpProfile RpProfile;
typedef struct RpSiteCounter RpSiteCounter;
typedef struct RpOrigin RpOrigin;
typedef struct RpRuntime RpRuntime;
typedef struct RpTask RpTask;

typedef struct RpRange {
  RpWord start;
  size_t size_bytes;
} RpRange;

typedef enum RpRequest {
  RP_REQUEST_COLLECTION = 1 << 0,
  RP_REQUEST_RAISE = 1 << 1,    // of cap->pending_exception
  RP_REQUEST_DELIVERY = 1 << 2, // of an asynchronous exception that was masked
  RP_REQUEST_STACK_OVERFLOW = 1 << 3,
  RP_REQUEST_SCHEDULER = 1 << 4, // to poll for events and switch threads
  RP_REQUEST_FAILURE = 1 << 5,   // because C code has misused the runtime
  RP_REQUEST_SAFEPOINT = 1 << 6, // for the work that every safepoint does
  RP_REQUEST_SAMPLE = 1 << 7,    // of the profiler, which handles it in `on_poll`
  RP_REQUEST_NURSERY = 1 << 8,   // to share it: Note [Private thunks]
  RP_REQUEST_THREADS = 1 << 9,   // for an idle capability: Note [Work stealing]
  RP_REQUEST_PROBE = 1 << 10,    // stays pending while a safe call blocks: Note [Safe calls]
} RpRequest;

typedef struct RpLogEntry {
  struct RpTVar *variable;
  RpWord old_value;
} RpLogEntry;

// The running thread's transaction: Note [Transactions] in rts/stm/stm.h.
typedef struct RpTransaction {
  RpWord scope;
  RpLogEntry *top;
  RpLogEntry *limit; // `end` inside a transaction, and `top` outside
  RpLogEntry *start;
  RpLogEntry *end;
  size_t old_words;    // the length of the log's prefix that has no young pointers
  size_t extra_slices; // time slices left before the transaction may be preempted
  RpWord next_scope_id;
  bool holds_lock; // Note [Parallel transactions]
} RpTransaction;

// Note [Sites in packages] in reprise/observe/profile.h.
typedef struct RpCallRecord {
  RpWord stamp;
  RpOrigin *origin;
  RpWord id;
} RpCallRecord;

enum { RP_CALL_RECORDS = 64 };

// Free lists of released stack chunks, linked through words[0]. They are not roots: each list is
// cleared before a collection that could free its chunks.
typedef struct RpSpareChunks {
  RpChunk *young; // of the standard size
  RpChunk *old;   // of the standard size
  RpChunk *first; // one young chunk of a new thread's size
} RpSpareChunks;

// A partial application and a call can each supply RP_MAX_ARITY arguments.
enum { RP_REGISTER_ROW_WORDS = 1 + 2 * RP_MAX_ARITY };

// The maximum number of values that one procedure may have spilled at a time.
enum { RP_SPILL_WORDS = 1 << 16 };

struct RpCap {
  // Other OS threads and signal handlers also write `hp_limit`, `sp_limit` and `requests`.
  RpWord hp_limit;
  RpWord sp_limit;

  RpWord control;                   // the RpLink from address 0 to the newest control frame
  uint8_t mask;                     // an RpMask
  bool has_pending_async_exception; // whether unmasking delivers an exception
  bool checked;                     // whether the program makes run-time checks
  bool is_parallel;                 // whether the runtime has ever had several capabilities

  uint8_t
      one_shot_flag_limit; // a one-shot resume is inline if the continuation's flags are below this

  RpRange young;                   // the nursery and the survivor spaces
  RpRange private_thunks;          // these are claimed by a plain store: Note [Private thunks]
  RpRange fast_updates;            // these thunks are updated by plain stores
  size_t copy_limit_words;         // frames up to this size are copied, not frozen
  const RpInfo *trampoline_target; // see RP_CALL_TRAMPOLINE
  const char *argument_reps;       // the argument of rp_apply
  RpStatistics statistics;

  // Only checked programs maintain `result_reps` and `source_position`.
  const char *result_reps;     // of the return in progress; NULL for a single pointer
  const char *source_position; // of the last call into the runtime

  RpWord *sp; // see RP_SAVE
  RpWord *hp;
  RpChunk *chunk;
  RpThread *thread;
  RpRuntime *runtime;
  RpWord pending_exception;
  RpWord continuation; // the result of rp_capture_slow_path
  RpWord next_tag_id;  // incremented before use, so the first id is 1
  unsigned requests;
  RpTask *task; // the owner, or NULL
  RpTransaction transaction;

  unsigned index; // in runtime->caps
  RpHeap *heap;   // a copy of runtime->heap
  RpLocalHeap *local_heap;
  RpSpareChunks spare_chunks;
  struct RpControlState *control_state;

  // The run queue is linked through `next` alone. A thread that is killed stays in the queue, and
  // is skipped.
  RpThread *first_runnable;
  RpThread *last_runnable;
  struct RpLocalScheduler *local_scheduler;
  RpWord switch_count;
  bool runs_one_thread; // whether `task` is in a bound call: Note [Calls from C]
  int *errno_location;  // of the OS thread that runs this capability
  unsigned fork_count;  // threads forked since the running thread last yielded

  RpWord registers[RP_REGISTER_ROW_WORDS];

  // The copy limit of inline captures, indexed by whether the code is profiled. -1 forces the slow
  // path.
  RpInt inline_limit_words[2];
  RpEventListener listener;
  struct RpLocalObservers *local_observers;
  char *backtrace; // the last one that this capability recorded, or NULL
  RpProfile *profile;
  struct RpEventWriter *eventlog;
  RpSiteCounter *active_counter; // the counter of the profiled operation in progress
  RpWord sample_clock;           // Note [Allocation sampling]; 0 if allocation is not sampled
  RpWord next_call_record_id;
  RpCallRecord call_records[RP_CALL_RECORDS];

  RpWord spills[RP_SPILL_WORDS]; // Note [Register allocation]
};

#define RP_HEAP_CHECK_FAILS() RP_UNLIKELY((RpWord)hp > RP_READ_SHARED(cap->hp_limit))
#define RP_STACK_CHECK_FAILS(words)                                                                \
  RP_UNLIKELY((RpWord)(sp - (words)) < RP_READ_SHARED(cap->sp_limit))

// Sets `request` and makes the next heap or stack check fail. Safe to call from any OS thread, and
// from a signal handler.
void rp_request_safepoint(RpCap *cap, RpRequest request);

// Returns the capability that this OS thread is running, or NULL. For C code that has no `cap`
// parameter. During a safe call, another OS thread may be using the capability.
RpCap *rp_get_current_capability(void);

RP_INLINE bool rp_range_contains(RpRange range, RpWord address) {
  return address - range.start < range.size_bytes;
}

RP_INLINE void rp_save_sp_hp(RpCap *cap, RpWord *const *sp, RpWord *const *hp) {
  cap->sp = *sp;
  cap->hp = *hp;
}

RP_INLINE void rp_load_sp_hp(const RpCap *cap, RpWord **sp, RpWord **hp) {
  *sp = cap->sp;
  *hp = cap->hp;
}
