// Compiling STG text and loading it into a running host: docs/loading.md.
//
// The host's library must have been built with --loader. Errors are reported as in reprise/embed.h.
#pragma once

#include "reprise/embed.h"

#ifdef __cplusplus
extern "C" {
#endif

// Starts the compiler process, which ends when the host is closed. `compiler` is the path of the
// `reprise` command, or NULL for the default. `options` is NULL or a NULL-terminated array of the
// command's options. From now on, a failed check is RP_HOST_CHECK_FAILED.
bool rp_host_start_loader(RpHost *host, const char *compiler, const char *const *options);

typedef struct RpInput {
  const char *text; // declarations, one statement or one expression
  size_t size_bytes;
  const char *file;    // the file name in positions; NULL means "<input>"
  uint32_t first_line; // the line number of the start of `text`; 0 means 1
} RpInput;

// The constructor that holds an expression's results, unless they are exactly one `ptr`.
#define RP_RESULTS_CONSTRUCTOR "(#,#)"

// Compiles and loads `input`, and runs it if it is a statement or an expression. Unless `result` is
// NULL, sets `*result` to the value of an expression, or to NULL if there is no value.
bool rp_host_load(RpHost *host, const RpInput *input, RpValue **result);

// Compiles the expression `input`, and returns it unevaluated.
RpValue *rp_host_load_lazily(RpHost *host, const RpInput *input);

// Makes `value` available to later inputs as the constant `name`.
bool rp_host_define(RpHost *host, const char *name, RpValue *value);

// Loads the module in the file `path`, and puts its exports in scope in place of those of the
// previous such file.
bool rp_host_load_file(RpHost *host, const char *path);

// Loads each module again whose source file has changed, and each module that imports one.
bool rp_host_reload(RpHost *host);

typedef struct RpCompileError {
  const char *file;
  uint32_t line, column;
  const char *message;
} RpCompileError;

// After RP_HOST_NOT_LOADED, returns the error `index`, or NULL if there are no more. It is valid
// until the next function in this header is called.
const RpCompileError *rp_host_get_compile_error(const RpHost *host, size_t index);

#ifdef __cplusplus
}
#endif
