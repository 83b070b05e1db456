// Runs programs on the real runtime.
#pragma once

#include "testsuite/model/generate.h"

typedef struct RpRunner {
  const char *interpreter; // the built interpreter; or NULL, and then:
  char **build_command;    // `reprise build` and its options, to compile the programs with
} RpRunner;

// Returns the programs' stdout, then their stderr, then the exit status if it is not 0. Uses files
// in the current directory.
char *rp_run_model_programs(const RpRunner *runner, const GPtrArray *programs, const char *options);

// Ends the process if the file cannot be written.
void rp_write_text(const char *path, const GString *text);
