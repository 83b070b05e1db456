// Asynchronous exceptions.
//
// Note [Throwing to a thread]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~
// The semantics are those of Marlow, Peyton Jones, Moran and Reppy, "Asynchronous exceptions in
// Haskell" (2001). The throwing thread switches to the target's stack, unwinds it, and switches
// back. If the target is masked or in a foreign call, the throwing thread blocks in the target's
// `throwers` queue instead, and an RpError sets a bit in the target's `pending_errors`. The target
// receives pending exceptions when it unmasks or is about to block, and needs to test only
// cap->has_pending_async_exception.
//
// With several capabilities, the thrower decides while it holds all wait locks. It unwinds a target
// that is blocked or is in its own run queue. If the target belongs to another capability, the
// thrower blocks in `throwers`, which serves as a message, and requests a safepoint there.
// testsuite/spin/throw_to.pml models the protocol.
#pragma once

#include "reprise/base/program.h"
#include "rts/thread/thread.h"

// Throws the exception r1 to the thread r0. Returns no results, after the exception is raised.
RP_CODE(rp_throw_to);

// Raises `exception` in `target`, ignoring its mask. `target` must be runnable and suspended, and
// no other capability may resume it meanwhile. `needs_queue` is whether it is in no run queue. The
// caller holds no wait lock.
void rp_raise_in_thread(RpCap *cap, RpThread *target, RpWord exception, bool needs_queue);

// The remaining functions are called at safepoints, or when no thread is running.

// Raises one of the running thread's pending exceptions, if it still has any.
void rp_deliver_pending_exception(RpCap *cap);

// Raises `error` in the main thread as soon as that thread can receive an exception.
void rp_interrupt_main_thread(RpCap *cap, RpError error);

void rp_report_stack_overflow(RpCap *cap);
void rp_report_heap_overflow(RpCap *cap);

// The heap pointer at which the running thread exceeds its allocation limit; 0 if it already has.
RpWord rp_get_allocation_limit(const RpCap *cap);
void rp_check_allocation_limit(RpCap *cap);
