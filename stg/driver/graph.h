// Finds the modules of a program or a package, and what each imports.
//
// The search does not follow the imports of a packaged module, so a program reads only the
// interfaces that it imports.
#pragma once

#include "stg/driver/unit.h"

typedef struct RpGraph {
  RpBuild *build;
  GPtrArray *units;       // of RpUnit: all, in the order found
  GPtrArray *sources;     // of RpUnit: those that are not in a package; the named file is first
  GHashTable *by_path;    // from a module's path to its unit
  GPtrArray *directories; // the search path for source files
  GPtrArray *packages;    // the search path for interfaces
  GString *errors;        // if not NULL, source errors are appended to it instead of being printed
} RpGraph;

void rp_graph_init(RpGraph *graph, RpBuild *build);
void rp_graph_clear(RpGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RpGraph, rp_graph_clear)

// If `role` is RP_ROLE_PLAIN and the module is named Main, it is treated as a program.
bool rp_graph_load_file(RpGraph *graph, const char *file, RpRole role, GError **error);
// Adds the modules in `imports` that exist. A unit that the caller has put in `by_path` is used as
// it is.
bool rp_graph_load_modules(RpGraph *graph, const RpImport *imports, size_t count, GError **error);
// Loads every source file below `directory`.
bool rp_graph_load_directory(RpGraph *graph, const char *directory, GError **error);

// Prints the errors in the source files, and fails with an empty message if there are any.
bool rp_graph_report_errors(const RpGraph *graph, GError **error);
