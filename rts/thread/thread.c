#include "rts/thread/thread.h"

#include "reprise/eval/eval.h"
#include "rts/control/barrier.h"
#include "rts/thread/call.h"
#include "rts/thread/wait.h"

static const RpInfo thread_info = {.size_words = RP_WORDS_OF(RpThread),
                                   .pointer_count = offsetof(RpThread, id) / sizeof(RpWord) - 1,
                                   .kind = RP_THREAD,
                                   .name = "a thread"};

static RP_SLOW_PATH void finish_and_wake_throwers(RpCap *cap, RpThread *thread,
                                                  RpThreadState state) {
  RpLock *lock = rp_lock_object(cap, thread);
  rp_set_thread_state(thread, state);
  while (thread->throwers.first)
    rp_wake_thread(cap, rp_dequeue_thread(cap, &thread->throwers));
  rp_unlock_wait(lock);
}

void rp_thread_finish(RpCap *cap, RpThreadState state, RpWord result) {
  RpThread *thread = cap->thread;
  RP_ASSERT(!rp_in_transaction(cap), "a thread does not finish inside a transaction");
  RP_TRACE(cap, scheduler, "thread %" PRIu64 " %s", thread->id, rp_describe_thread_state(state));
  RP_NOTIFY(cap, on_thread_suspended, state);
  thread->chunk = nullptr;
  if (result)
    rp_write(cap, &thread->result, result);
  if (RP_UNLIKELY(thread->call))
    thread->call->has_finished = true;
  if (RP_UNLIKELY(cap->is_parallel || thread->throwers.first))
    finish_and_wake_throwers(cap, thread, state);
  else
    rp_set_thread_state(thread, state);
  rp_release_chunk(cap, cap->chunk);
  cap->chunk = nullptr;
  cap->thread = nullptr;
}

static RP_CODE(end_thread) {
  RP_SAVE();
  cap->result_reps = nullptr;
  const RpCall *call = cap->thread->call;
  rp_thread_finish(cap, (RpThreadState)r0, r1);
  RP_JUMP(call ? rp_leave_finished_thread : rp_run_next_thread, (RpWord)call);
}

static RP_CODE(discard_results) {
  RP_JUMP(end_thread, RP_THREAD_RETURNED, 0);
}

static RP_CODE(end_with_exception) {
  RP_JUMP(end_thread, RP_THREAD_DIED, r1);
}

static RpWord get_uncaught_handler([[maybe_unused]] RpCap *cap) {
  static const RpInfo info = {.code = end_with_exception,
                              .size_words = 1,
                              .arity = 2,
                              .kind = RP_FUNCTION,
                              .signature = RP_SIGNATURE_HANDLER,
                              .reps = "vpv",
                              .name = "the handler of uncaught exceptions"};
  static const RpInfo *const closure = &info;
  return (RpWord)&closure + info.arity;
}

#define STOP_FRAME_INFO(error)                                                                     \
  {.info = {.code = discard_results,                                                               \
            .size_words = RP_UNDERFLOW_WORDS,                                                      \
            .kind = RP_STOP_FRAME,                                                                 \
            .reps = "wwww",                                                                        \
            .name = "stop"},                                                                       \
   .capture_error = (error),                                                                       \
   .catches = true,                                                                                \
   .abandon = get_uncaught_handler}

RP_INLINE RpThread *create_thread(RpCap *cap, const RpBarrierInfo *stop_info, const RpInfo *info,
                                  RpWord operand) {
  RpChunk *chunk = rp_chunk_new(cap, cap->runtime->options.first_chunk_words);
  *rp_get_underflow_frame(chunk) = (RpUnderflowFrame){.control.info = &stop_info->info};
  chunk->top -= RP_UNDERFLOW_WORDS + rp_action_frame_info.size_words;
  chunk->link = rp_action_frame_info.size_words * sizeof(RpWord);
  rp_get_chunk_top(chunk)[0] = (RpWord)info;
  rp_get_chunk_top(chunk)[1] = operand;

  RpThread *thread = rp_allocate_small(cap, RP_WORDS_OF(RpThread));
  *thread = (RpThread){.links.info = &thread_info,
                       .chunk = chunk,
                       .id = rp_allocate_id(&cap->local_scheduler->thread_ids,
                                            &rp_get_scheduler(cap)->last_thread_id),
                       .capability = cap->index};
  RP_TRACE(cap, scheduler, "thread %" PRIu64 " is created", thread->id);
  RP_NOTIFY(cap, on_thread_created, thread);
  return thread;
}

RpThread *rp_thread_new_with_frame(RpCap *cap, const RpInfo *info, RpWord operand) {
  static const RpBarrierInfo stop_info = STOP_FRAME_INFO(RP_ERROR_NO_PROMPT);
  return create_thread(cap, &stop_info, info, operand);
}

RpThread *rp_thread_new(RpCap *cap, RpWord action) {
  return rp_thread_new_with_frame(cap, &rp_action_frame_info, action);
}

RpThread *rp_new_callback_thread(RpCap *cap, const RpInfo *info, RpWord operand) {
  static const RpBarrierInfo stop_info = STOP_FRAME_INFO(RP_ERROR_CALLBACK_BARRIER);
  return create_thread(cap, &stop_info, info, operand);
}

const char *rp_describe_thread_state(RpThreadState state) {
  static const char *const descriptions[] = {
      [RP_THREAD_RUNNABLE] = "yields",
      [RP_THREAD_ON_MVAR] = "blocks on an MVar",
      [RP_THREAD_ON_BLACKHOLE] = "blocks on a blackhole",
      [RP_THREAD_ON_READ] = "waits to read",
      [RP_THREAD_ON_WRITE] = "waits to write",
      [RP_THREAD_SLEEPING] = "sleeps",
      [RP_THREAD_ON_STM] = "retries a transaction",
      [RP_THREAD_IN_FOREIGN_CALL] = "is suspended in a foreign call",
      [RP_THREAD_THROWING] = "waits to throw an exception",
      [RP_THREAD_READING_MVAR] = "waits to read an MVar",
      [RP_THREAD_RETURNED] = "returns",
      [RP_THREAD_DIED] = "dies of an exception",
  };
  return descriptions[state];
}
