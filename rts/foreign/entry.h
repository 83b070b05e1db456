// Entering the runtime from C.
//
// Note [Callbacks]
// ~~~~~~~~~~~~~~~~
// A callback runs in a new thread, so a search or unwind of its stack cannot reach the C frames or
// the calling thread. It needs the caller's sp and hp, which only a safe call saves.
// An OS thread that is not in a call of the runtime gets a task of its own for the duration of
// the callback: Note [Calls from C].
//
// A callback that fails returns zero to C. Later callbacks return zero without running. When the C
// function returns, the failure propagates from its call site. A host is treated as being in a safe
// call.
#pragma once

#include "reprise/foreign/foreign.h"
#include "rts/base/task.h"

typedef struct RpInvocation {
  const RpCallShape *shape;
  // Pointers are passed, here and in `result`, as stable pointers.
  const RpWord *arguments;
  RpWord result;
} RpInvocation;

// Calls `body` with a capability. It may allocate and call rp_invoke_function. Returns false if the
// runtime has stopped, or if entry is illegal here and the runtime is therefore about to stop.
bool rp_enter_from_c(RpRuntime *runtime, RpTaskBody *body, void *context);
// The same for the functions of a host, which only one OS thread at a time may call from outside.
bool rp_enter_as_host(RpRuntime *runtime, RpTaskBody *body, void *context);
// Calls `body`, which runs no code, unless the runtime has stopped. It is legal in an unsafe call
// too.
void rp_borrow_capability(RpRuntime *runtime, RpTaskBody *body, void *context);

// Applies `function` in a new thread. Returns the thread's uncaught exception, or 0.
RpWord rp_invoke_function(RpCap *cap, RpWord function, RpInvocation *invocation);

// Like rp_invoke_function, but stores an uncaught exception for rp_take_callback_exception.
void rp_invoke_callback(RpCap *cap, RpWord function, RpInvocation *invocation);

// Returns and clears the uncaught exception of a callback, or returns 0.
RpWord rp_take_callback_exception(RpCap *cap);

// Prints `function` and `reason`, and exits. For a call from C that has no runtime to run in.
[[noreturn, gnu::cold]] void rp_fail_without_runtime(const char *function, const char *reason);
