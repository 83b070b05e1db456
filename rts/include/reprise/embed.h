// Running STG code inside an application, from C or C++: docs/c-api.md.
//
// A function that fails returns NULL or false, and rp_host_error describes the failure. A function
// that is passed a NULL RpValue also fails, and leaves the error unchanged, so a sequence of calls
// needs only one check at its end.
//
// A host may be used by one OS thread at a time, including from a C function that the host's code
// has called through `foreign safe`. Different hosts share no state.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// For the module A.B, `reprise build --library` defines `const RpLibrary rp_library_A_B`.
typedef struct RpLibrary RpLibrary;

// An independent runtime with a library loaded.
typedef struct RpHost RpHost;

// A handle, which keeps a value alive in one host. The caller must release each returned handle.
typedef struct RpValue RpValue;

// ---- Hosts

// `options` is NULL or a NULL-terminated array of +RTS options. On failure, sets `*error_message`
// unless `error_message` is NULL.
RpHost *rp_host_open(const RpLibrary *library, const char *const *options,
                     const char **error_message);

// Runs C finalisers, and frees everything, including handles and callbacks. Returns false if a
// callback's exception had not been reported, or if the host is running and so cannot be closed.
bool rp_host_close(RpHost *host);

// Makes this OS thread's calls to foreign exports run in `host`. rp_host_open also selects its
// host.
void rp_host_select(RpHost *host);

// Raises UserInterrupt in the running call, or in the next call if none is running. Thread-safe and
// async-signal-safe.
void rp_host_interrupt(RpHost *host);

// Performs a major collection.
bool rp_host_collect(RpHost *host);

// Stores the counter `name`, such as "live_bytes", in `*count`.
bool rp_host_statistic(RpHost *host, const char *name, uint64_t *count);

// ---- Errors

typedef enum RpHostStatus {
  RP_HOST_OK,      // nothing has failed yet
  RP_HOST_THROWN,  // STG code ended with an exception
  RP_HOST_REFUSED, // an argument was invalid
  // After either of the following, every function except rp_host_close fails.
  RP_HOST_FAILED, // a check failed, or memory ran out
  RP_HOST_EXITED, // STG code ran exit#
} RpHostStatus;

// The host owns all fields. They are valid until the next failure.
typedef struct RpHostError {
  RpHostStatus status;
  const char *message;
  RpValue *exception;    // for RP_HOST_THROWN
  int exit_code;         // for RP_HOST_EXITED
  const char *backtrace; // for RP_HOST_FAILED: a line for each frame; NULL if it is not known
} RpHostError;

const RpHostError *rp_host_error(const RpHost *host);

// Fails if a foreign export or a callback has failed. Without this call, the next function reports
// that failure.
bool rp_host_check(RpHost *host);

// ---- Running. Each result is evaluated to weak head normal form.

// Returns the function or constant `name` that the library's module exports.
RpValue *rp_host_lookup(RpHost *host, const char *name);

RpValue *rp_host_evaluate(RpHost *host, RpValue *value);

// rp_host_apply evaluates `function a b`, and rp_host_perform runs `function a b ()`.
// rp_host_execute is like rp_host_perform but discards the result, which need not be a pointer.
RpValue *rp_host_apply(RpHost *host, RpValue *function, RpValue *const *arguments, size_t count);
RpValue *rp_host_perform(RpHost *host, RpValue *function, RpValue *const *arguments, size_t count);
bool rp_host_execute(RpHost *host, RpValue *function, RpValue *const *arguments, size_t count);

// The equivalents of applyContinuation#, applyContinuationOneShot# and discontinue#.
RpValue *rp_host_resume(RpHost *host, RpValue *continuation, RpValue *value);
RpValue *rp_host_resume_once(RpHost *host, RpValue *continuation, RpValue *value);
RpValue *rp_host_discontinue(RpHost *host, RpValue *continuation, RpValue *exception);

// ---- Handles. A handle is a stable pointer, and can pass to and from STG code as an `addr`.

RpValue *rp_value_copy(RpHost *host, RpValue *value);

// Ignores NULL, and a handle that has been released already.
void rp_value_release(RpHost *host, RpValue *value);

// ---- Building values

typedef enum RpFieldKind {
  RP_FIELD_VALUE,
  RP_FIELD_WORD,
  RP_FIELD_ADDRESS,
  RP_FIELD_REAL, // a float or a double
} RpFieldKind;

typedef struct RpField {
  RpFieldKind kind;
  union {
    RpValue *value;
    int64_t word;
    void *address;
    double real;
  };
} RpField;

// `name` is any constructor in scope in the library's module. Strict fields are evaluated.
RpValue *rp_value_construct(RpHost *host, const char *name, const RpField *fields, size_t count);

// These build an I#, a D#, a list of C# from UTF-8, and a byte array, respectively.
RpValue *rp_value_from_int(RpHost *host, int64_t number);
RpValue *rp_value_from_double(RpHost *host, double number);
RpValue *rp_value_from_string(RpHost *host, const char *text, size_t size_bytes);
RpValue *rp_value_from_bytes(RpHost *host, const void *bytes, size_t size_bytes);

// ---- Reading values. These evaluate `value` as needed, and reject a value of another type.

// Returns the constructor's unqualified name. `field_count` may be NULL.
const char *rp_value_constructor(RpHost *host, RpValue *value, size_t *field_count);

// Reads the field `index`, counted from 0. A pointer field is returned unevaluated, as a new
// handle.
bool rp_value_field(RpHost *host, RpValue *value, size_t index, RpField *field);

bool rp_value_to_int(RpHost *host, RpValue *value, int64_t *number);
bool rp_value_to_double(RpHost *host, RpValue *value, double *number);

// Both return a NUL-terminated copy, which the caller frees. A string may be infinite, so one that
// is longer than `max_bytes` is rejected. `size_bytes` may be NULL.
char *rp_value_to_string(RpHost *host, RpValue *value, size_t max_bytes, size_t *size_bytes);
void *rp_value_to_bytes(RpHost *host, RpValue *value, size_t *size_bytes);

// ---- Inspecting values: docs/inspecting.md. These evaluate nothing.

// Return text or Graphviz source that shows at most `max_items` objects and `max_items` frames. The
// caller frees the result.
char *rp_value_inspect(RpHost *host, RpValue *value, size_t max_items);
char *rp_value_inspect_graph(RpHost *host, RpValue *value, size_t max_items);

#ifdef __cplusplus
}
#endif
