#include "rts/base/base.h"

#include <errno.h>

const char RP_CONVENTION_SYMBOL = 0;

thread_local RpTask *rp_current_task;

RpCap *rp_get_current_capability(void) {
  return rp_current_task ? rp_current_task->cap : nullptr;
}

void rp_request_safepoint(RpCap *cap, RpRequest request) {
  __atomic_fetch_or(&cap->requests, request, __ATOMIC_SEQ_CST);
  __atomic_store_n(&cap->hp_limit, 0, __ATOMIC_RELAXED);
  __atomic_store_n(&cap->sp_limit, UINTPTR_MAX, __ATOMIC_RELAXED);
}

// A task that is entered again keeps `outer`, so the chain has no cycle. Another runtime may be
// current at that point, so the tasks in between are moved behind it.
static void make_current(RpTask *task) {
  RpTask **link = &rp_current_task;
  while (*link && *link != task)
    link = &(*link)->outer;
  if (*link)
    *link = task->outer;
  task->outer = rp_current_task;
  rp_current_task = task;
}

bool rp_run_task(RpTask *task, RpTaskBody *body, void *context) {
  RpTask *previous_task = rp_current_task;
  jmp_buf *outer_stop_context = task->stop_context;
  jmp_buf stop_context;
  make_current(task);
  task->stop_context = &stop_context;
  if (!outer_stop_context)
    task->errno_location = &errno;
  volatile bool finished = false;
  if (!_setjmp(stop_context)) {
    body(RP_LOAD_RELAXED(task->cap), context);
    finished = true;
  }
  task->stop_context = outer_stop_context;
  if (!outer_stop_context)
    rp_current_task = task->outer;
  if (previous_task)
    make_current(previous_task);
  return finished;
}

bool rp_runtime_enter(RpRuntime *runtime, RpTaskBody *body, void *context) {

  runtime->cap->errno_location = &errno;
  return rp_run_task(runtime->cap->task, body, context);
}
