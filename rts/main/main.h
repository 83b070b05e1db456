// The main layer: the start and end of a program that owns its process. This header declares the
// steps of rp_main, for a program that defines its own C `main`.
//
// Invariants
// - The steps run in order: rp_open_program, rp_start_program inside the runtime, rp_close_program.
// - Descriptors 0, 1 and 2 are open before the runtime opens any file.
// - Options are parsed before the runtime is created: built-in options, then GHCRTS, then the
//   command line.
// - Only this layer installs the SIGINT handler and the GMP allocator, which are process-wide.
#pragma once

#include "reprise/base/capability.h"
#include "reprise/base/program.h"

// Removes the runtime's options from `argv`, which must outlive the runtime. Returns NULL if the
// process should exit immediately with `*exit_code`.
RpRuntime *rp_open_program(const RpProgram *program, const RpBuiltInOptions *built_in, int argc,
                           char **argv, int *exit_code);
// Must be the first function that runs inside the runtime.
void rp_start_program(RpCap *cap, void *context);
// Frees the runtime and returns the exit code. If `runtime->exit_signal` is set, raises that
// signal, which may terminate the process.
int rp_close_program(RpRuntime *runtime);
