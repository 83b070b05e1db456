// A program's runtime options: those that were built in, then GHCRTS, then the command line.
#pragma once

#include "reprise/base/program.h"
#include "rts/runtime/parse_options.h"

typedef struct RpCommandLine {
  RpOptions options;
  int argument_count; // without the runtime's options
  char *words;        // from malloc, or NULL; `options` may point into it
} RpCommandLine;

const RpBuiltInOptions *rp_get_built_in_options(void);

// Removes the runtime's options from `argv`. Returns 0, or prints an error and returns an exit
// code.
int rp_parse_command_line(RpCommandLine *line, const RpBuiltInOptions *built_in, int argc,
                          char **argv);
