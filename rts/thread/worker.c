#include "rts/thread/worker.h"

#include <stdlib.h>

#include "rts/thread/call.h"
#include "rts/thread/switch.h"

void rp_run_task_threads(RpTask *task) {
  while (task->is_active || rp_wait_for_capability(task)) {
    if (rp_call_has_finished(task->cap))
      return;
    rp_run_code(task->cap, rp_run_next_thread);
  }
}

// With one capability, threads run only while some call from C is in progress.
static void release_at_task_end(RpCap *cap) {
  RpTasks *tasks = rp_lock_tasks(cap->runtime);
  bool runs_threads = cap->is_parallel || cap->local_scheduler->newest_call;
  rp_release_capability(cap, nullptr);
  if (!cap->task && runs_threads && (rp_has_pending_work(cap) || !tasks->poller))
    rp_dispatch_capability(cap);
  else if (!tasks->owned_count)
    rp_interrupt_await(&rp_get_scheduler(cap)->io);
  rp_unlock_tasks(cap->runtime);
}

void rp_end_task(RpTask *task, bool finished) {
  RpRuntime *runtime = task->runtime;
  if (finished && task->is_active)
    release_at_task_end(task->cap);
  if (!finished && runtime->exit_process && RP_LOAD_RELAXED(runtime->stopping_task) == task)
    runtime->exit_process(runtime);
  rp_remove_task(task);
}

static void run_worker([[maybe_unused]] RpCap *cap, void *context) {
  RpTask *task = context;
  rp_run_task_threads(task);
  if (task->call)
    rp_end_call(task->cap, task->call, nullptr);
}

// Foreign calls see this OS thread's signal mask, and pass it on to the processes that they start.
static void *run_worker_thread(void *argument) {
  RpTask *task = argument;
  pthread_sigmask(SIG_SETMASK, &task->runtime->scheduler->tasks.worker_signal_mask, nullptr);
  rp_end_task(task, rp_run_task(task, run_worker, task));
  return nullptr;
}

RpTask *rp_create_worker(RpCap *cap) {
  RpTask *task = rp_add_task(cap, RP_WORKER_TASK);
  if (!task)
    return nullptr;
  task->is_available = true;
  pthread_t thread;
  if (pthread_create(&thread, nullptr, run_worker_thread, task) == 0) {
    pthread_detach(thread);
    return task;
  }
  rp_get_scheduler(cap)->tasks.first = task->next;
  free(task);
  return nullptr;
}
