#include "rts/runtime/runtime.h"

#include <stdlib.h>

#include "rts/base/loader_hooks.h"
#include "rts/foreign/state.h"
#include "rts/heap/heap.h"
#include "rts/observe/observe.h"
#include "rts/runtime/capabilities.h"
#include "rts/runtime/roots.h"
#include "rts/thread/scheduler.h"
#include "rts/thread/shutdown.h"
#include "rts/weak/finalise.h"
#include "rts/weak/stable_names.h"
#include "rts/weak/stable_pointers.h"

// One allocation holds all the state that capabilities share.
typedef struct Storage {
  RpRuntime runtime;
  RpHeap heap;
  RpWeakPointers weak;
  RpStablePointers stable_pointers;
  RpStableNames stable_names;
  RpScheduler scheduler;
  RpForeignState foreign;
  RpObservers observers;
} Storage;

RpRuntime *rp_runtime_new(const RpProgram *program, const RpOptions *options) {
  Storage *storage = aligned_alloc(alignof(Storage), sizeof(Storage));
  if (storage)
    *storage = (Storage){};
  if (!storage || !rp_heap_init(&storage->heap, options)) {
    free(storage);
    return nullptr;
  }
  RpRuntime *runtime = &storage->runtime;
  *runtime = (RpRuntime){.program = *program,
                         .options = *options,

                         .heap = &storage->heap,
                         .weak = &storage->weak,
                         .stable_pointers = &storage->stable_pointers,
                         .stable_names = &storage->stable_names,
                         .scheduler = &storage->scheduler,
                         .foreign = &storage->foreign,
                         .observers = &storage->observers,
                         .collector_client = &rp_collector_client,
                         .scheduler_hooks = &rp_scheduler_hooks};
  if (!options->max_stack_words)
    runtime->options.max_stack_words = runtime->heap->capacity_bytes / 2 / sizeof(RpWord);
  if (!rp_add_capability(runtime)) {
    rp_heap_destroy(runtime->heap);
    free(storage);
    return nullptr;
  }
  rp_scheduler_init(runtime);
  rp_init_observers(runtime->cap);
  return runtime;
}

static void run_remaining_finalisers(RpCap *cap, [[maybe_unused]] void *context) {
  rp_weak_pointers_destroy(cap);
}

bool rp_run_exit_finalisers(RpRuntime *runtime) {
  rp_stop_tasks(runtime);
  bool succeeded = true;
  while (!rp_runtime_enter(runtime, run_remaining_finalisers, nullptr))
    succeeded = false;
  return succeeded;
}

static void free_memory(RpRuntime *runtime) {
  if (runtime->foreign->destroy)
    runtime->foreign->destroy(runtime->foreign);
  rp_scheduler_destroy(runtime);
  rp_destroy_observers(runtime->cap);
  for (unsigned i = runtime->cap_count; i--;)
    rp_free_capability(runtime->caps[i]);
  rp_heap_destroy(runtime->heap);
  rp_stable_pointers_destroy(runtime->stable_pointers);
  rp_stable_names_destroy(runtime->stable_names);
  if (runtime->loader)
    runtime->loader->destroy(runtime->loader);
  free(runtime->option_words);
  free(runtime);
}

void rp_runtime_free(RpRuntime *runtime) {
  rp_run_exit_finalisers(runtime);
  rp_free_after_tasks(runtime, free_memory);
}
