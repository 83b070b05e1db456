// The subcommands. Each receives an empty `graph`.
#pragma once

#include "stg/driver/graph.h"

bool rp_execute_run_command(RpGraph *graph, GError **error); // returns only if it fails
bool rp_execute_build_command(RpGraph *graph, GError **error);
bool rp_execute_repl_command(RpGraph *graph, GError **error); // returns only if it fails
bool rp_execute_serve_command(RpGraph *graph, GError **error);
bool rp_execute_check_command(RpGraph *graph, GError **error);
bool rp_execute_dump_command(RpGraph *graph, GError **error);
bool rp_execute_package_command(RpGraph *graph, GError **error);
// Returns only if it fails.
bool rp_execute_cabal_command(RpGraph *graph, GError **error);
bool rp_execute_profile_command(RpGraph *graph, GError **error);

// ---- Shared by the subcommands that build a program

bool rp_load_program(RpGraph *graph, GError **error);
// Fails if `output` is one of the input files. `main_file` is the input on the command line, before
// any translation.
bool rp_check_not_an_input(const RpGraph *graph, const char *main_file, const char *output,
                           GError **error);
