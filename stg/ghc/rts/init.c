// Start-up and shutdown of a program whose main function is in C.
#include <Rts.h>
#include <errno.h>
#include <stdlib.h>

#include "rts/base/base.h"
#include "rts/foreign/entry.h"
#include "rts/foreign/selection.h"
#include "rts/foreign/state.h"
#include "rts/main/command_line.h"
#include "rts/main/main.h"

extern const RpProgram rp_program;

// HsFFI.stg.
void rp_ghc_start_process(void);
void rp_ghc_finish_process(void);

const RtsConfig defaultRtsConfig = {.rts_opts_enabled = RtsOptsSafeOnly};

static RpRuntime *opened_runtime;
static _Atomic unsigned init_count; // calls of hs_init nest

static int close_runtime(RpRuntime *runtime) {
  rp_unregister_runtime(runtime);
  runtime->foreign->is_closing = true;
  opened_runtime = nullptr;
  return rp_close_program(runtime);
}

static void exit_process(RpRuntime *runtime) {
  exit(close_runtime(runtime));
}

static void open_runtime(int *argc, char ***argv, const RpBuiltInOptions *built_in) {
  static char *default_arguments[2];
  default_arguments[0] = program_invocation_name;
  bool has_arguments = argc && argv && *argc > 0;
  int exit_code;
  RpRuntime *runtime = rp_open_program(&rp_program, built_in, has_arguments ? *argc : 1,
                                       has_arguments ? *argv : default_arguments, &exit_code);
  if (!runtime)
    exit(exit_code);
  if (has_arguments)
    *argc = runtime->argument_count;
  opened_runtime = runtime;
  runtime->exit_process = exit_process;
  rp_begin_safe_call(&runtime->home_task.status);
  rp_register_runtime(runtime);
  rp_select_runtime(runtime);
  rp_enter_from_c(runtime, rp_start_program, nullptr);
  rp_ghc_start_process();
}

// Inside a Haskell program, these calls only update `init_count`.
static void initialise(int *argc, char ***argv, const RpBuiltInOptions *built_in) {
  if (init_count++ == 0 && !rp_find_entry_runtime())
    open_runtime(argc, argv, built_in);
}

void hs_init(int *argc, char ***argv) {
  initialise(argc, argv, rp_get_built_in_options());
}

void hs_init_with_rtsopts(int *argc, char ***argv) {
  initialise(argc, argv, &(RpBuiltInOptions){RP_OPTIONS_ALL, rp_get_built_in_options()->text});
}

void hs_init_ghc(int *argc, char ***argv, RtsConfig rts_config) {
  static const RpOptionPolicy policies[] = {[RtsOptsNone] = RP_OPTIONS_NONE,
                                            [RtsOptsSafeOnly] = RP_OPTIONS_SOME,
                                            [RtsOptsAll] = RP_OPTIONS_ALL,
                                            [RtsOptsIgnore] = RP_OPTIONS_IGNORE,
                                            [RtsOptsIgnoreAll] = RP_OPTIONS_IGNORE_ALL};
  initialise(argc, argv,
             &(RpBuiltInOptions){policies[rts_config.rts_opts_enabled], rts_config.rts_opts ?: ""});
}

void hs_exit(void) {
  if (init_count == 0)
    return;
  if (--init_count > 0 || !opened_runtime)
    return;
  rp_ghc_finish_process();
  close_runtime(opened_runtime);
}

void hs_exit_nowait(void) {
  hs_exit();
}
