// The foreign layer: calls to and from C. This header has what generated code needs for safe calls
// and for foreign exports.
//
// Invariants
// - C enters the runtime only from a safe call, or from an OS thread that is outside the runtime.
// - Each call from C runs in a thread of its own, so no capture or exception crosses a C frame.
// - The calls from C on one OS thread nest, and only the innermost one can return.
// - C holds heap objects only through stable pointers, or as pinned arrays.
#pragma once

#include "reprise/base/capability.h"
#include "reprise/base/safe_call.h"

// Ends any safe call, after rp_end_safe_call. hp is the task. Releases r1 retained arguments, and
// returns r0 or propagates the failure of a callback.
RP_CODE(rp_finish_safe_call);

// The calling signature of an STG function that C calls.
typedef struct RpCallShape {
  const char *arguments; // representations; if empty, the function is only evaluated
  const char *results;   // one representation, or NULL to discard the results
  uint32_t signature;    // rp_encode_signature(arguments)
  const char *caller;    // replaces the source position in a failed check
} RpCallShape;

typedef struct RpForeignExport {
  const void *address;
  RpWord function;
  RpCallShape shape;
  // The prototype without its first parameter, if that is an address; otherwise NULL.
  const char *bound_prototype;
} RpForeignExport;

// Keeps an array alive during a safe call. Calls nest, so arrays are released in LIFO order.
void rp_retain_argument(RpCap *cap, RpWord array);

// For an `objects` argument: returns a C array of the untagged elements of `array`.
void **rp_copy_element_addresses(RpCap *cap, RpWord array);
// Frees the most recent result of rp_copy_element_addresses.
void rp_free_element_addresses(RpCap *cap);

// `arguments` has one word for each argument except the final `()`.
RpWord rp_call_export(const RpForeignExport *exported, const RpWord *arguments);
