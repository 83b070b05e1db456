// Starting a program that has just been built.
#pragma once

#include "stg/util/error.h"

// Returns the program's argv. Unless `runtime_option` is NULL, it is inserted between +RTS and
// -RTS.
GPtrArray *rp_make_program_argv(const char *file, const char *runtime_option,
                                char *const *arguments);

// Replaces this process with `program`. Returns only on failure.
bool rp_exec_program(GBytes *program, const GPtrArray *argv, GError **error);

// Runs `program` as a child process and waits for it, forwarding any signal that would terminate
// this process.
bool rp_supervise_program(GBytes *program, const GPtrArray *argv, int *wait_status, GError **error);

// If `wait_status` reports a signal, raises that signal in this process. Otherwise returns the exit
// code.
int rp_propagate_wait_status(int wait_status);
