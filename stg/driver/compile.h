// From source files to object files.
//
// Note [Object cache keys]
// ~~~~~~~~~~~~~~~~~~~~~~~~
// An object is cached under the key of its generated assembly or C. A second entry maps the key of
// the source and its imports' interfaces to that first key. So an unchanged module skips every
// stage, and an edit that does not change the generated text, such as a new comment, skips the
// assembler or C compiler.
#pragma once

#include "stg/driver/graph.h"

// Runs the optimiser with `build->options`. `stop_after` is the name of a pass, or NULL.
void rp_run_passes(const RpBuild *build, RpModule *module, const char *stop_after);
// Leaves `*module` NULL if there are source errors. With -O2 it is the whole program.
bool rp_get_module(const RpGraph *graph, RpUnit *unit, RpArena *arena, RpModule **module,
                   GError **error);
// Runs all passes and lowering. On failure, sets `unit->errors` and returns NULL.
RpMachineModule *rp_compile_to_machine_ir(const RpBuild *build, RpUnit *unit, RpModule *module);
// The caller frees the text.
char *rp_run_backend(const RpBuild *build, const RpMachineModule *machine);

// Returns a key that identifies the objects of all source files in `graph`.
RpKey rp_make_sources_key(const RpGraph *graph);
// Compiles the source files of `graph` and the C files into the scratch directory. Returns the
// paths of the objects.
GPtrArray *rp_compile_all(RpGraph *graph, GError **error);
