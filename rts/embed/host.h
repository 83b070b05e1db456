// The embedding layer: the implementation of reprise/embed.h.
//
// Invariants
// - A function that allocates or runs code does so through rp_dispatch_host_call, so a stop of the
//   runtime returns an error to the host and does not skip the host's C frames.
// - A handle is a stable pointer. A raw heap pointer is invalid after any code has run.
// - A function that fails sets `error`. A NULL handle leaves an earlier error unchanged.
// - `error.exception` is owned by the host object, and is released when the error is replaced.
// - The library's exported values are roots until the host is closed.
#pragma once

#include "reprise/embed.h"
#include "reprise/heap/allocate.h"
#include "rts/foreign/entry.h"
#include "rts/foreign/state.h"
#include "rts/runtime/runtime.h"
#include "rts/weak/stable_pointers.h"

// The constructors of boxed literals.
typedef enum RpBox { RP_BOX_INT, RP_BOX_DOUBLE, RP_BOX_CHAR, RP_BOX_CONS, RP_BOX_NIL } RpBox;

struct RpHost {
  RpRuntime *runtime;
  const RpLibrary *library;
  const RpLibraryEntry *boxes[RP_BOX_NIL + 1]; // a cache for rp_find_box
  RpHostError error;
  char message[RP_FAILURE_BYTES];
};

// One call of the API. Each handler uses only the fields that it needs.
typedef struct RpHostCall {
  RpHost *host;
  bool (*handler)(RpCap *cap, struct RpHostCall *call);
  RpValue *argument;
  const char *name;
  const void *input;
  size_t count;
  void *output;
  RpValue *result;
  bool succeeded;
} RpHostCall;

// Runs `call->handler` inside the runtime, where it may allocate and the runtime may stop.
bool rp_dispatch_host_call(RpHostCall *call);

static inline RpValue *rp_dispatch_for_value(RpHostCall *call) {
  return rp_dispatch_host_call(call) ? call->result : nullptr;
}

// The remaining functions are for handlers. On failure they set `host->error`, and return false, 0
// or NULL.

__attribute__((format(printf, 2, 3))) bool rp_reject_host_call(RpHost *host, const char *format,
                                                               ...);

// Sets `call->result` to a new handle for `pointer`. Fails if `pointer` is 0.
bool rp_set_host_result(RpHostCall *call, RpWord pointer);
RpWord rp_dereference_handle(RpHost *host, const RpValue *value);

// The next two functions run code, which invalidates all other heap pointers. rp_evaluate_for_host
// fails if `pointer` is 0.
bool rp_run_for_host(RpHost *host, RpWord function, RpInvocation *invocation);
RpWord rp_evaluate_for_host(RpHost *host, RpWord pointer);

// Reports that the evaluated `value` is not of the type that `expected` describes.
bool rp_report_type_mismatch(RpHost *host, RpWord value, const char *expected);

// Returns NULL, without setting an error, if the library has no entry called `name`.
const RpLibraryEntry *rp_find_entry(const RpHost *host, const char *name);
const RpLibraryEntry *rp_find_box(RpHost *host, RpBox box);

static inline RpFieldKind rp_get_field_kind(RpRep rep) {
  if (rep == RP_REP_WORD || rep == RP_REP_ADDRESS)
    return rep == RP_REP_WORD ? RP_FIELD_WORD : RP_FIELD_ADDRESS;
  return rp_rep_is_pointer(rep) ? RP_FIELD_VALUE : RP_FIELD_REAL;
}
