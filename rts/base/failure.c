#include "reprise/base/failure.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "rts/base/loader_hooks.h"
#include "rts/base/lock.h"
#include "rts/base/scheduler_hooks.h"

void rp_print_error(const char *format, ...) {
  fflush(stdout);
  va_list arguments;
  va_start(arguments, format);
  vwarnx(format, arguments);
  va_end(arguments);
}

// Only one task may write the outcome. Any other waits here until the runtime has stopped.
static RpTask *claim_outcome(RpCap *cap) {
  RpTask *task = rp_find_task(cap->runtime);
  RP_ASSERT(task, "a runtime stops only inside rp_run_task");
  RpTask *owner = nullptr;
  for (unsigned attempt_count = 0;
       !__atomic_compare_exchange_n(&cap->runtime->stopping_task, &owner, task, false,
                                    __ATOMIC_ACQUIRE, __ATOMIC_RELAXED) &&
       owner != task;
       owner = nullptr)
    rp_back_off(cap, &attempt_count);
  return task;
}

void rp_exit(RpCap *cap, int exit_code) {
  RpTask *task = claim_outcome(cap);
  cap->runtime->exit_code = exit_code;
  cap->runtime->scheduler_hooks->announce_stop(cap->runtime);
  _longjmp(*task->stop_context, 1);
}

void rp_leave_if_stopped(RpCap *cap) {
  if (RP_UNLIKELY(RP_LOAD_ACQUIRE(cap->runtime->has_stopped)))
    cap->runtime->scheduler_hooks->leave_stopped_runtime(rp_find_task(cap->runtime));
}

void rp_fail_out_of_memory(RpCap *cap) {
  claim_outcome(cap);
  snprintf(cap->runtime->failure, RP_FAILURE_BYTES, "out of memory");
  rp_exit(cap, RP_EXIT_OUT_OF_MEMORY);
}

static void format_failure(RpCap *cap, const char *source_position, const char *format,
                           va_list arguments) {
  claim_outcome(cap);
  char *text = cap->runtime->failure;
  if (source_position)
    snprintf(text, RP_FAILURE_BYTES / 2, "%s: ", source_position);
  size_t length = strlen(text);
  vsnprintf(text + length, RP_FAILURE_BYTES - length, format, arguments);
}

void rp_fail(RpCap *cap, const char *source_position, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  format_failure(cap, source_position, format, arguments);
  va_end(arguments);
  rp_exit(cap, RP_EXIT_FAILURE);
}

void rp_fail_check(RpCap *cap, const RpWord *caller_frames, const char *source_position,
                   const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  format_failure(cap, source_position, format, arguments);
  va_end(arguments);
  if (caller_frames) {
    RP_NOTIFY(cap, record_backtrace, caller_frames);
    cap->runtime->failure_backtrace = cap->backtrace;
    if (cap->runtime->loader)
      cap->runtime->loader->recover_from_check(cap, caller_frames);
  }
  rp_exit(cap, RP_EXIT_FAILURE);
}

void rp_fail_on_api_misuse(RpCap *cap) {
  rp_fail(cap, nullptr, "%s", __atomic_load_n(&cap->runtime->misuse_message, __ATOMIC_RELAXED));
}
