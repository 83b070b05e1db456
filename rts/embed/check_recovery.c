// Note [Recovering from a failed check]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// In a runtime with a loader, a failed check ends only its thread. No handler runs, just as in a
// program. Transactions are rolled back, and each thunk under evaluation is updated with a thunk
// that fails the same check again.
//
// The failing code passes its frames, but not its heap pointer, which would make every check
// larger. So allocation continues beyond anything that the code can have allocated. The collector
// never scans the nursery, and ignores the gap.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rts/control/barrier.h"
#include "rts/control/raise.h"
#include "rts/control/unwind.h"
#include "rts/embed/loader.h"
#include "rts/heap/heap.h"
#include "rts/thread/call.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/switch.h"

// More than generated code allocates after one heap check: docs/stg.md#limits.
enum { MAX_UNCHECKED_WORDS = 3 << 19 };

typedef struct RpRecoveryPoint {
  jmp_buf context;
  jmp_buf *stop_context; // differs while C code has entered the runtime again
} RpRecoveryPoint;

static RP_CODE(fail_again) {
  const RpHostError *error = (const RpHostError *)((RpThunk *)r0)->payload;
  rp_fail_check(cap, sp, nullptr, "%s", error->message);
}

static const RpInfo failed_check_info = {.code = fail_again,
                                         .size_words = RP_WORDS_OF(RpThunk),
                                         .kind = RP_THUNK,
                                         .reps = "wp",
                                         .name = "failed check"};

const RpHostError *rp_get_failed_check(RpWord exception) {
  return rp_get_info(exception) == &failed_check_info
             ? (const RpHostError *)((RpThunk *)exception)->payload
             : nullptr;
}

// Moves the failure out of the runtime, whose `failure` must be empty while it can run.
static const RpHostError *take_failure(RpCap *cap) {
  RpRuntime *runtime = cap->runtime;
  const char *backtrace = runtime->failure_backtrace ?: "";
  RpHostError *error = malloc(sizeof *error + strlen(runtime->failure) + strlen(backtrace) + 2);
  if (!error)
    rp_fail_out_of_memory(cap);
  char *message = (char *)(error + 1);
  char *backtrace_copy = stpcpy(message, runtime->failure) + 1;
  stpcpy(backtrace_copy, backtrace);
  *error = (RpHostError){
      .status = RP_HOST_CHECK_FAILED, .message = message, .backtrace = backtrace_copy};
  rp_vector_push(cap, &rp_get_loader(cap)->failed_checks, (RpWord)error);
  runtime->failure[0] = '\0';
  runtime->failure_backtrace = nullptr;
  RP_STORE_RELEASE(runtime->stopping_task, nullptr);
  return error;
}

static void end_failed_thread(RpCap *cap) {
  const RpHostError *error = take_failure(cap);
  RpWord *limit = cap->local_heap->nursery.start + cap->heap->nursery_bytes / sizeof(RpWord);
  cap->hp = (cap->hp > limit ? cap->hp : limit) + MAX_UNCHECKED_WORDS;
  cap->result_reps = cap->argument_reps = nullptr;
  for (RpKind kind;
       (kind = rp_unwind(cap, rp_make_frame_query(RP_STOP_FRAME, 0), nullptr)) != RP_STOP_FRAME;) {
    if (kind == RP_UPDATE_FRAME)
      rp_replace_thunk(cap, &failed_check_info, (RpWord)error);
    else
      rp_get_barrier_info(cap->sp)->abandon(cap);
  }
  if (!cap->thread->call) // no caller receives the result of a forked thread
    fprintf(stderr, "%s\n%s", error->message, error->backtrace);
  RpThunk *result = rp_allocate(cap, RP_WORDS_OF(RpThunk));
  *result = (RpThunk){&failed_check_info, (RpWord)error};
  rp_thread_finish(cap, RP_THREAD_DIED, (RpWord)result);
}

void rp_recover_from_check(RpCap *cap, const RpWord *caller_frames) {
  RpRecoveryPoint *point = cap->task->recovery;
  if (!cap->runtime->options.embedded || !point || point->stop_context != cap->task->stop_context)
    return;
  cap->sp = (RpWord *)caller_frames;
  _longjmp(point->context, 1);
}

void rp_run_with_recovery(RpCap *cap, RpCode *code) {
  RpTask *task = cap->task;
  RpRecoveryPoint *outer = task->recovery;
  RpRecoveryPoint point = {.stop_context = task->stop_context};
  task->recovery = &point;
  if (!_setjmp(point.context)) {
    code(cap, cap->sp, cap->hp, RP_PAD_REGISTERS(RP_UNSET));
  } else {
    const RpCall *call = cap->thread->call;
    end_failed_thread(cap);
    rp_leave_finished_thread(cap, cap->sp, cap->hp, RP_PAD_REGISTERS((RpWord)call));
  }
  task->recovery = outer;
}
