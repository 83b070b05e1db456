// The base layer: the calling convention, the capability, the runtime's shared state and utilities.
// docs/architecture.md lists the layers; each may use only those before it.
//
// Invariants
// - A capability is used by one task at a time. Other OS threads and signal handlers write only
//   `requests`, `hp_limit` and `sp_limit`, through rp_request_safepoint.
// - While cap->requests is not 0, the next heap or stack check fails.
// - task->stop_context is set exactly while the task's OS thread is inside rp_run_task.
// - Only `stopping_task` writes the outcome of a runtime.
// - The runtime has no mutable global state, except for the registries of process-wide resources.
#pragma once

#include "reprise/base/failure.h"
#include "reprise/base/program.h"
#include "rts/base/lock.h"
#include "rts/base/options.h"
#include "rts/base/task.h"

enum { RP_FAILURE_BYTES = 1024 };

// The state that a runtime's capabilities share. A process may have any number of runtimes.
// rts/runtime/runtime.c allocates the state of each layer, and connects the interfaces.
struct RpRuntime {
  RpProgram program;
  RpOptions options;
  // Capabilities are added only while all others are stopped, and are never removed.
  union {
    RpCap *cap; // the first capability
    RpCap *caps[RP_MAX_CAPABILITIES];
  };
  unsigned cap_count;
  RpTask home_task;
  RpWord last_chunk_id; // for rp_allocate_id
  // Protects the tables of weak pointers, stable pointers, stable names, callbacks and prototypes.
  RpLock tables_lock;

  RpHeap *heap;
  struct RpWeakPointers *weak;
  struct RpStablePointers *stable_pointers;
  struct RpStableNames *stable_names;
  struct RpScheduler *scheduler;
  struct RpForeignState *foreign;
  struct RpObservers *observers;

  const struct RpCollectorClient *collector_client;
  const struct RpSchedulerHooks *scheduler_hooks;
  struct RpLoaderHooks *loader; // NULL unless the runtime loads code

  int argument_count;
  char **arguments;
  char *option_words; // from malloc, or NULL; `options` may point into it

  // How the runtime stopped: reprise/base/failure.h.
  bool has_stopped;
  RpTask *stopping_task;
  // Ends the process after the runtime of a program has stopped. NULL for a host.
  void (*exit_process)(RpRuntime *runtime);
  int exit_code;
  int exit_signal;            // the signal to raise after shutdown, or 0
  const char *misuse_message; // the reason for RP_REQUEST_FAILURE
  char failure[RP_FAILURE_BYTES];
  const char *failure_backtrace; // NULL, or the `backtrace` of the capability that failed
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RP_FOR_EACH_CAPABILITY(each, runtime)                                                      \
  for (RpCap *const *each##_slot = (runtime)->caps, *each;                                         \
       each##_slot < (runtime)->caps + RP_LOAD_ACQUIRE((runtime)->cap_count) &&                    \
       (each = *each##_slot);                                                                      \
       each##_slot++)
// NOLINTEND(bugprone-macro-parentheses)

// Does not return if the runtime has stopped.
void rp_leave_if_stopped(RpCap *cap);
