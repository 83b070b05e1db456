// Stopping a runtime. Control returns to the innermost rp_run_task, and the process continues.
#pragma once

#include "reprise/base/capability.h"

// The same exit codes as GHC's.
enum { RP_EXIT_FAILURE = 1, RP_EXIT_OUT_OF_MEMORY = 251 };

// Prints the program's name and a line on standard error, after flushing standard output.
[[gnu::format(printf, 1, 2)]] void rp_print_error(const char *format, ...);

[[noreturn]] void rp_exit(RpCap *cap, int exit_code);

// Stops the runtime with a message. `source_position` may be NULL.
[[noreturn, gnu::cold, gnu::format(printf, 3, 4)]] void
rp_fail(RpCap *cap, const char *source_position, const char *format, ...);
// Like rp_fail, and records a backtrace from `caller_frames` unless that pointer is NULL.
[[noreturn, gnu::cold, gnu::format(printf, 4, 5)]] void rp_fail_check(RpCap *cap,
                                                                      const RpWord *caller_frames,
                                                                      const char *source_position,
                                                                      const char *format, ...);
[[noreturn, gnu::cold]] void rp_fail_out_of_memory(RpCap *cap);

// Reports runtime->misuse_message, which is set when C code enters an embedded runtime illegally.
[[noreturn, gnu::cold]] void rp_fail_on_api_misuse(RpCap *cap);
