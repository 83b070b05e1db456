#include "rts/foreign/selection.h"

#include <pthread.h>

#include "rts/base/base.h"
#include "rts/foreign/state.h"

static struct {
  pthread_mutex_t lock;
  RpRuntime *first;
  uint64_t last_id;
  uint64_t close_count; // also read without the lock
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

// `runtime` is known to be open as long as `close_count` equals the registry's.
static thread_local struct {
  RpRuntime *runtime;
  uint64_t id;
  uint64_t close_count;
} selection;

static uint64_t get_close_count(void) {
  return __atomic_load_n(&registry.close_count, __ATOMIC_ACQUIRE);
}

// Returns the link to the runtime `id`, or the list's final NULL link. The caller holds the lock.
static RpRuntime **find_link(uint64_t id) {
  RpRuntime **link = &registry.first;
  while (*link && (*link)->foreign->id != id)
    link = &(*link)->foreign->next_registered;
  return link;
}

void rp_register_runtime(RpRuntime *runtime) {
  pthread_mutex_lock(&registry.lock);
  runtime->foreign->id = ++registry.last_id;
  runtime->foreign->next_registered = registry.first;
  registry.first = runtime;
  pthread_mutex_unlock(&registry.lock);
}

void rp_unregister_runtime(const RpRuntime *runtime) {
  pthread_mutex_lock(&registry.lock);
  *find_link(runtime->foreign->id) = runtime->foreign->next_registered;
  __atomic_fetch_add(&registry.close_count, 1, __ATOMIC_RELEASE);
  pthread_mutex_unlock(&registry.lock);
}

void rp_select_runtime(RpRuntime *runtime) {
  selection.runtime = runtime;
  selection.id = runtime ? runtime->foreign->id : 0;
  selection.close_count = get_close_count();
}

static RpRuntime *program_runtime;

void rp_set_program_runtime(RpRuntime *runtime) {
  RP_STORE_RELEASE(program_runtime, runtime);
}

RpRuntime *rp_find_entry_runtime(void) {
  const RpTask *task = rp_get_current_task();
  return task ? task->runtime : rp_get_selected_runtime() ?: RP_LOAD_ACQUIRE(program_runtime);
}

RpRuntime *rp_get_selected_runtime(void) {
  if (selection.runtime && selection.close_count != get_close_count()) {
    pthread_mutex_lock(&registry.lock);
    rp_select_runtime(*find_link(selection.id));
    pthread_mutex_unlock(&registry.lock);
  }
  return selection.runtime;
}
