// The command line: docs/command.md.
#pragma once

#include "reprise/base/program.h"
#include "stg/backend/backend.h"
#include "stg/util/error.h"

// What a subcommand accepts in addition to one input and the options for finding and compiling
// modules.
typedef enum RpAccepts {
  RP_ACCEPTS_OUTPUT = 1 << 0,        // and requires: -o
  RP_ACCEPTS_STAGE = 1 << 1,         // and requires: --stage
  RP_ACCEPTS_C_FILES = 1 << 2,       // C files
  RP_ACCEPTS_LINKING = 1 << 3,       // objects and libraries
  RP_ACCEPTS_ARGUMENTS = 1 << 4,     // everything after the input is the program's
  RP_ACCEPTS_LIBRARY = 1 << 5,       // --library
  RP_ACCEPTS_PROFILING = 1 << 6,     // reports, --compare, and the program's arguments after --
  RP_ACCEPTS_PASS_THROUGH = 1 << 7,  // there is no input, and every argument is another tool's
  RP_ACCEPTS_WHOLE_PROGRAM = 1 << 8, // -O2 takes effect
  RP_DEFAULTS_TO_WHOLE_PROGRAM = 1 << 9,
  RP_ACCEPTS_NO_INPUT = 1 << 10, // the input is optional
} RpAccepts;

typedef enum RpReportFormat {
  RP_REPORT_JSON,
  RP_REPORT_FOLDED,
  RP_REPORT_FOLDED_TIME,
  RP_REPORT_FOLDED_ALLOCATION,
  RP_REPORT_FOLDED_HEAP,
  RP_REPORT_HTML,
  RP_REPORT_COUNT
} RpReportFormat;

// Each GPtrArray is created by rp_strings_new.
typedef struct RpCommandOptions {
  bool show_help;
  const char *input;
  const char *output;
  const char *stage;
  char **arguments; // NULL-terminated
  unsigned jobs;
  bool verbose;

  bool profiled;
  bool profiles_heap;
  const char *reports[RP_REPORT_COUNT]; // the output path for each format, or NULL
  bool is_comparison;
  const char *second_input; // only for --compare

  RpBackend backend;
  bool optimised;
  bool whole_program; // -O2: Note [Whole program]
  bool checked;
  bool names_only;
  bool debug_info;
  bool debug_runtime;
  bool uses_std;
  bool library;
  bool has_loader; // whether the result can load code: docs/loading.md
  bool position_independent;
  bool links_statically;
  GPtrArray *disabled_passes;
  GPtrArray *search_directories;
  GPtrArray *packages;

  GPtrArray *c_files;
  GPtrArray *preprocessor_flags; // -I and -D
  GPtrArray *link_inputs;        // objects, archives, -l and -L, in the order given
  GPtrArray *extensions;         // -X, for Haskell

  bool has_option_policy;
  RpOptionPolicy option_policy; // --rtsopts
  GPtrArray *runtime_options;   // --with-rtsopts
} RpCommandOptions;

// `argv[0]` is the subcommand. Call rp_command_options_clear even if this fails.
bool rp_command_options_parse(RpCommandOptions *options, unsigned accepts, int argc, char **argv,
                              GError **error);
void rp_command_options_clear(RpCommandOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RpCommandOptions, rp_command_options_clear)

// Returns the part of --help that lists the options.
const char *rp_command_options_get_help(void);
// Returns `path` in a form that no tool reads as an option or a response file. The caller frees it.
char *rp_escape_operand(const char *path);
