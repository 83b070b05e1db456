// A task: the state of one OS thread that runs a runtime's code. rts/thread/tasks.h assigns
// capabilities to tasks.
#pragma once

#include <pthread.h>
#include <setjmp.h>

#include "reprise/base/safe_call.h"
#include "rts/base/vector.h"

// A call from C, or a safe call that has lost its capability: Note [Calls from C]. Its capability
// keeps it in a list, which makes the two threads roots.
typedef struct RpCall {
  RpTask *task;
  RpThread *thread; // the thread that the call runs, or NULL; a weak root, so that it can deadlock
  RpThread *caller; // the thread that is suspended in a foreign call, or NULL
  const struct RpInvocation *invocation;
  struct RpCall *newer;
  struct RpCall *older;
  bool is_bound; // whether `task` runs only `thread`, and `thread` runs only on `task`
  bool has_finished;
} RpCall;

typedef enum RpTaskKind {
  RP_HOME_TASK,   // of the OS thread that runs main, or that is using the host
  RP_WORKER_TASK, // of an OS thread that the runtime created
  RP_VISITOR_TASK // of any other OS thread, for the duration of a callback
} RpTaskKind;

struct RpTask {
  RpForeignStatus status; // first, because generated code finds it through cap->task
  RpTaskKind kind;
  RpRuntime *runtime;
  RpTask *outer; // the task that was current on this OS thread, which belongs to another runtime
  jmp_buf *stop_context;
  struct RpRecoveryPoint *recovery;
  int *errno_location;
  bool is_active;       // whether it has entered its capability, and has not released it
  RpCall *call;         // the innermost call from C, or NULL
  RpCall detached_call; // while its `caller` is not NULL
  RpCall bound_call;    // of a worker that rp_bind_thread created
  bool forks_in_safe_call;

  // These fields belong to the foreign layer.
  unsigned call_depth;
  void *callback_exception;    // a stable pointer to a callback's uncaught exception, or NULL
  RpVector retained_arguments; // stable pointers to the arrays of the safe calls in progress
  RpVector element_addresses;  // from malloc, for the `objects` of the calls in progress

  // The lock of the runtime's RpTasks protects the remaining fields.
  RpCap *cap;          // the capability that it owns, or owned last
  RpTask *next;        // in the list of all tasks
  RpTask *next_queued; // in a capability's `waiting_tasks`, or among the spare workers
  pthread_cond_t assigned;
  bool is_available; // whether it waits for threads to run
  bool has_halted;   // whether it sleeps until the process ends
};

// The task that this OS thread has entered most recently, or NULL. Only rp_run_task changes it.
extern thread_local RpTask *rp_current_task;

RP_INLINE RpTask *rp_get_current_task(void) {
  return rp_current_task;
}

// Returns this OS thread's task in `runtime`, or NULL.
RP_INLINE RpTask *rp_find_task(const RpRuntime *runtime) {
  RpTask *task = rp_current_task;
  while (task && RP_UNLIKELY(task->runtime != runtime))
    task = task->outer;
  return task;
}

typedef void RpTaskBody(RpCap *cap, void *context);

// Calls `body` with `task` as the current task. Returns false if the runtime stopped before `body`
// returned; a stopped runtime can only be freed.
bool rp_run_task(RpTask *task, RpTaskBody *body, void *context);

// rp_run_task for the owner of the first capability, before any thread runs or after the runtime
// has stopped.
bool rp_runtime_enter(RpRuntime *runtime, RpTaskBody *body, void *context);
