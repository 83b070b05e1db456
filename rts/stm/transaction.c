#include "rts/stm/transaction.h"

#include "reprise/base/failure.h"
#include "reprise/eval/eval.h"
#include "rts/control/barrier.h"
#include "rts/control/raise.h"
#include "rts/stm/watch.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/wait.h"

typedef struct TransactionFrame {
  RpControlFrame control;
  RpWord action;
  RpWord fallback; // the alternative of catchRetry#, the handler of catchSTM#, or 0
  size_t log_length;
} TransactionFrame;

static RP_CODE(retry_atomically) {
  RP_JUMP(rp_atomically, r1);
}

// In a frame of retry_atomically_info, `object` is the thread's list of watches, or 0.
RP_DEFINE_WAIT_FRAME(retry_atomically_info, retry_atomically, "pp");
RP_DEFINE_WAIT_FRAME(reenter_catch_retry_info, rp_catch_retry, "pp");
RP_DEFINE_WAIT_FRAME(reenter_catch_stm_info, rp_catch_stm, "pp");
RP_DEFINE_WAIT_FRAME(reenter_retry_info, rp_retry, "ww");

// The callbacks of RpBarrierInfo. Each pops the top frame and undoes the writes of its scope.
static RpWord abandon_frame(RpCap *cap);
static void rewind_frame(RpCap *cap);

static RP_CODE(restart_transaction) {
  RP_SAVE();
  cap->result_reps = nullptr;
  rewind_frame(cap);
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}

static RP_CODE(commit_transaction) {
  if (RP_UNLIKELY(cap->thread->doomed))
    RP_JUMP(restart_transaction, RP_UNSET);
  RpTransaction *transaction = &cap->transaction;
  for (const RpLogEntry *entry = transaction->start; entry < transaction->top; entry++)
    if (RP_UNLIKELY(RP_READ_SHARED(entry->variable->watches.first)) &&
        entry->variable->value != entry->old_value)
      rp_wake_watchers(cap, entry->variable);
  rp_close_log(cap);
  sp = rp_pop_control_frame(cap, sp, RP_WORDS_OF(TransactionFrame));
  RP_JUMP_SAME_REGISTERS(RP_TOP_CODE);
}

static RP_CODE(commit_nested_scope) {
  sp = rp_pop_control_frame(cap, sp, RP_WORDS_OF(TransactionFrame));
  RP_JUMP_SAME_REGISTERS(RP_TOP_CODE);
}

#define FRAME_INFO(return_code, frame_name, is_catch)                                              \
  {.info = {.code = (return_code),                                                                 \
            .size_words = RP_WORDS_OF(TransactionFrame),                                           \
            .kind = RP_TRANSACTION_FRAME,                                                          \
            .passes_results = true,                                                                \
            .reps = "wppw",                                                                        \
            .name = (frame_name)},                                                                 \
   .capture_error = RP_ERROR_TRANSACTION_BARRIER,                                                  \
   .catches = (is_catch),                                                                          \
   .abandon = abandon_frame,                                                                       \
   .rewind = rewind_frame}

static const RpBarrierInfo atomically_barrier =
    FRAME_INFO(commit_transaction, "atomically#", false);
static const RpBarrierInfo catch_retry_barrier =
    FRAME_INFO(commit_nested_scope, "catchRetry#", false);
static const RpBarrierInfo catch_stm_barrier = FRAME_INFO(commit_nested_scope, "catchSTM#", true);

RP_INLINE void push_frame(RpCap *cap, RpWord **sp, RpWord **hp, const RpInfo *info, RpWord action,
                          RpWord fallback) {
  TransactionFrame *frame = rp_push_control_frame(cap, sp, hp, info, RP_WORDS_OF(TransactionFrame));
  frame->action = action;
  frame->fallback = fallback;
  frame->log_length = rp_get_log_length(&cap->transaction);
}

static __attribute__((noinline)) RP_CODE(retry_after_safepoint) {
  RP_SAVE();
  rp_push_wait_frame(cap, &retry_atomically_info, 0, r0);
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}

RP_CODE(rp_atomically) {
  if (RP_UNLIKELY(rp_in_transaction(cap)))
    RP_JUMP(rp_raise_error, RP_ERROR_NESTED_ATOMICALLY);
  if (!rp_try_lock_transactions(cap))
    RP_JUMP(retry_after_safepoint, r0);
  push_frame(cap, &sp, &hp, &atomically_barrier.info, r0, 0);
  rp_open_log(&cap->transaction);
  RP_RUN_ACTION(r0);
}

RP_INLINE void require_transaction(RpCap *cap, const RpWord *sp, const char *primop) {
  if (RP_UNLIKELY(!rp_in_transaction(cap)))
    rp_fail_outside_transaction(cap, sp, cap->checked ? cap->source_position : nullptr, primop);
}

// r2 is the frame's info table, whose `name` is that of the primop.
static RP_CODE(run_nested_scope) {
  const RpInfo *info = (const RpInfo *)r2;
  require_transaction(cap, sp, info->name);
  push_frame(cap, &sp, &hp, info, r0, r1);
  rp_begin_scope(&cap->transaction);
  RP_RUN_ACTION(r0);
}

RP_CODE(rp_catch_retry) {
  RP_JUMP(run_nested_scope, r0, r1, (RpWord)&catch_retry_barrier.info);
}

RP_CODE(rp_catch_stm) {
  RP_JUMP(run_nested_scope, r0, r1, (RpWord)&catch_stm_barrier.info);
}

// Pops the transaction frame on top, and undoes the writes. The log stays open.
RP_INLINE TransactionFrame pop_and_undo(RpCap *cap) {
  TransactionFrame frame = *(TransactionFrame *)cap->sp;
  cap->sp = rp_pop_control_frame(cap, cap->sp, RP_WORDS_OF(TransactionFrame));
  rp_undo_writes(cap, frame.log_length);
  return frame;
}

static void end_transaction(RpCap *cap) {
  rp_close_log(cap);
  cap->thread->doomed = false;
}

// An exception handler that discards the exception and restarts the transaction `action`.
typedef struct RestartHandler {
  const RpInfo *info;
  RpWord action;
} RestartHandler;

enum { HANDLER_TAG = 2 };

static RP_CODE(run_restart_handler) {
  RP_JUMP(rp_atomically, ((const RestartHandler *)rp_untag(r0))->action);
}

static RpWord make_restart_handler(RpCap *cap, RpWord action) {
  static const RpInfo info = {.code = run_restart_handler,
                              .size_words = RP_WORDS_OF(RestartHandler),
                              .pointer_count = 1,
                              .arity = HANDLER_TAG,
                              .kind = RP_FUNCTION,
                              .signature = RP_SIGNATURE_HANDLER,
                              .reps = "ppv",
                              .name = "the handler of a doomed transaction"};
  RestartHandler *handler = rp_allocate(cap, RP_WORDS_OF(RestartHandler));
  *handler = (RestartHandler){&info, action};
  return (RpWord)handler + HANDLER_TAG;
}

// After a callback, a doomed thread keeps running until its next safepoint. An exception that it
// raises in that interval depends on stale reads, so must not escape the transaction.
static RpWord abandon_frame(RpCap *cap) {
  bool doomed = cap->thread->doomed;
  TransactionFrame frame = pop_and_undo(cap);
  if (frame.control.info != &atomically_barrier.info)
    return frame.control.info == &catch_stm_barrier.info && !doomed ? frame.fallback : 0;
  end_transaction(cap);
  return doomed ? make_restart_handler(cap, frame.action) : 0;
}

static void rewind_frame(RpCap *cap) {
  TransactionFrame frame = pop_and_undo(cap);
  if (frame.control.info == &atomically_barrier.info) {
    end_transaction(cap);
    rp_push_wait_frame(cap, &retry_atomically_info, 0, frame.action);
  } else {
    bool is_catch = frame.control.info == &catch_stm_barrier.info;
    rp_push_wait_frame(cap, is_catch ? &reenter_catch_stm_info : &reenter_catch_retry_info,
                       frame.action, frame.fallback);
  }
}

RP_SLOW_PATH void rp_restart_transaction(RpCap *cap) {
  while (rp_in_transaction(cap)) {
    rp_unwind_freezing_thunks(cap, RP_TRANSACTION_FRAME);
    rewind_frame(cap);
  }
}

// Unwinds until the top frame belongs to atomically# or catchRetry#.
static void unwind_for_retry(RpCap *cap) {
  RpControlFrame *newest = rp_get_reachable_control_frame(cap);
  if (newest &&
      (newest->info == &atomically_barrier.info || newest->info == &catch_retry_barrier.info)) {
    cap->sp = (RpWord *)newest;
    return;
  }
  rp_push_wait_frame(cap, &reenter_retry_info, 0, 0);
  for (;;) {
    rp_unwind_freezing_thunks(cap, RP_TRANSACTION_FRAME);
    if (rp_get_frame_info(cap->sp) != &catch_stm_barrier.info)
      return;
    rewind_frame(cap);
  }
}

RP_CODE(rp_retry) {
  require_transaction(cap, sp, "retry#");
  RP_SAVE();
  unwind_for_retry(cap);
  if (rp_get_frame_info(cap->sp) == &catch_retry_barrier.info) {
    RpWord alternative = pop_and_undo(cap).fallback;
    RP_LOAD();
    RP_RUN_ACTION(alternative);
  }
  bool doomed = cap->thread->doomed;
  RpWord action = pop_and_undo(cap).action;
  rp_push_wait_frame(cap, &retry_atomically_info, 0, action);
  RpLock *lock = rp_lock_wait(cap, RP_WATCH_LOCK);
  bool blocks = !doomed && !rp_is_interrupted(cap);
  if (blocks)
    ((RpWaitFrame *)cap->sp)->object = rp_watch_logged_variables(cap);
  end_transaction(cap);
  if (blocks)
    rp_block_thread(cap, RP_THREAD_ON_STM);
  rp_unlock_wait(lock);
  if (blocks)
    RP_JUMP(rp_run_next_thread, RP_UNSET);
  if (!doomed)
    RP_JUMP(rp_interrupt_operation, RP_UNSET);
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}
