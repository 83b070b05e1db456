// Raising exceptions.
//
// Note [Exceptions and thunks]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// A thunk that raises a synchronous exception would raise it again, so it is updated with a thunk
// that does so. An asynchronous exception is independent of the thunk that it interrupts. The
// frames above each update frame are then captured, and the thunk is updated with a thunk that
// resumes them (Reid 1998; Marlow, Peyton Jones, Moran and Reppy 2001). A transaction cannot be
// resumed, so it is rolled back, and a frame that restarts it is captured instead.
#pragma once

#include "reprise/base/capability.h"
#include "reprise/base/program.h"
#include "reprise/eval/eval.h"

// Unwinds to the nearest handler, or to the end of the thread. Afterwards the top frame takes no
// results, and calls the handler.
void rp_raise(RpCap *cap, RpWord exception);
// Like rp_raise, for an asynchronous exception; the top frame must take no results beforehand.
// Returns whether the program has a handler for `exception`.
bool rp_raise_async(RpCap *cap, RpWord exception);

// Unwinds until the top frame has `kind`, or is a transaction or stop frame, and returns that
// frame's kind. Thunks under evaluation are frozen, so the top frame must take no results
// beforehand.
RpKind rp_unwind_freezing_thunks(RpCap *cap, RpKind kind);

// Both raise r0. rp_rethrow_code records no backtrace.
RP_CODE(rp_raise_code);
RP_CODE(rp_rethrow_code);

// Makes the next safepoint raise `exception`.
void rp_request_raise(RpCap *cap, RpWord exception);

// Raises the RpError in r0.
RP_CODE(rp_raise_error);

// Returns a thunk that evaluates to the program's exception for `error`.
RpWord rp_make_error(RpCap *cap, RpError error);
