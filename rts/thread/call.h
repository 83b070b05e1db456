// Running threads from C, and suspending threads that are in C.
//
// Note [Calls from C]
// ~~~~~~~~~~~~~~~~~~~
// Each rp_run_thread is a *call*, with its own thread, which stays on one capability. A call is
// normally *bound*: its thread runs only on the task that made the call, and that task runs no
// other thread. So a callback sees its caller's thread-local state, and returns as soon as it
// finishes.
//
//   C stack     rp_run_thread ─► foreign function ─► rp_run_thread ─► the running thread
//   calls       { thread: main }                     { thread: callback, caller: foreign caller }
//
// The outermost call of the home task, which runs main, is not bound, because a switch between OS
// threads costs a hundred times as much as a context switch. The home task runs any thread. The
// main thread runs on another task only while the home task is in a foreign call of another thread.
#pragma once

#include "rts/base/task.h"
#include "rts/thread/thread.h"

// Runs the scheduler until `thread`, from rp_thread_new, finishes. Returns the thread's new
// address. cap->hp must be up to date. If a thread is already running, it must be in a foreign call
// and have done RP_SAVE; it is suspended until this function returns, and must then do RP_LOAD.
RpThread *rp_run_thread(RpCap *cap, RpThread *thread, const struct RpInvocation *invocation);

// Removes the finished `call`, and makes `outer` the innermost call of its task.
void rp_end_call(RpCap *cap, RpCall *call, RpCall *outer);
// Removes `call` from the list of `cap`.
void rp_unlink_call(RpCap *cap, const RpCall *call);

// Calls `code`, which runs STG code until it returns to C.
void rp_run_code(RpCap *cap, RpCode *code);

// Jumped to after rp_thread_finish. r0 is the thread's `call`.
RP_CODE(rp_leave_finished_thread);

// Binds the running thread to a new OS thread, unless it is bound already. Returns whether it is.
RP_CODE(rp_bind_thread);

// For the new owner of `cap`: suspends cap->thread, which is in a safe call of `task`.
void rp_detach_call(RpCap *cap, RpTask *task);
// Resumes the thread that rp_detach_call suspended for the owner of `cap`, if there is one.
void rp_reattach_call(RpCap *cap);

#define RP_FOR_EACH_CALL(call, cap)                                                                \
  for (RpCall *call = (cap)->local_scheduler->newest_call; call; (call) = (call)->older)
