#include "rts/base/fork.h"

#include <pthread.h>

#include "rts/base/scheduler_hooks.h"

// Written only while the process has one OS thread.
static unsigned fork_generation;

// Returns the current task, unless its runtime has stopped.
static RpTask *get_forking_task(void) {
  RpTask *task = rp_get_current_task();
  return task && !RP_LOAD_ACQUIRE(task->runtime->has_stopped) ? task : nullptr;
}

static thread_local RpTask *forking_task;

static void prepare_fork(void) {
  forking_task = get_forking_task();
  if (forking_task)
    forking_task->runtime->scheduler_hooks->prepare_fork(forking_task);
}

static void finish_fork_in_parent(void) {
  if (forking_task)
    forking_task->runtime->scheduler_hooks->finish_fork(forking_task, false);
}

static void finish_fork_in_child(void) {
  fork_generation++;
  if (forking_task)
    forking_task->runtime->scheduler_hooks->finish_fork(forking_task, true);
}

static void register_fork_handler(void) {
  pthread_atfork(prepare_fork, finish_fork_in_parent, finish_fork_in_child);
}

unsigned rp_get_fork_generation(void) {
  return fork_generation;
}

unsigned rp_watch_forks(void) {
  static pthread_once_t registered = PTHREAD_ONCE_INIT;
  pthread_once(&registered, register_fork_handler);
  return fork_generation;
}
