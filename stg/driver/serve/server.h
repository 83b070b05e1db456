// The state of `reprise serve`: Note [Loading code].
//
// Each input is compiled as a module of its own. It imports just the earlier definitions that it
// names, so the time to compile it does not depend on their number.
#pragma once

#include "stg/driver/graph.h"
#include "stg/driver/serve/assembler.h"
#include "stg/driver/serve/linker.h"
#include "stg/parse/input.h"

// A name that an input or the main module has defined. It shadows all imports.
typedef struct RpScopeEntry {
  const char *module;
  const RpExport *export;
  bool is_from_input; // and so can be named only through this entry
} RpScopeEntry;

typedef struct RpScopeImport {
  RpImport names;
  bool qualified;
} RpScopeImport;

typedef struct RpServer {
  RpBuild *build;
  RpArena *arena;
  RpAssemblers assemblers;
  RpLinker *linker;
  GString *errors;     // the formatted source errors of the current request
  GHashTable *modules; // from a module's path to the RpUnit that is loaded
  GHashTable *scope;   // from name to RpScopeEntry
  GArray *imports;     // of RpScopeImport: what every input imports
  RpUnit *file_unit;   // the module of the latest RP_MESSAGE_LOAD_FILE, or NULL
  unsigned input_count;
} RpServer;

// modules.c. A function that fails changes nothing.

// Loads the modules in `imports` that exist and are not loaded, and the C files in the options.
bool rp_load_imported_modules(RpServer *server, const RpImport *imports, size_t count,
                              GError **error);
// Loads the changed modules again. `path`, unless it is NULL, replaces `server->file_unit`.
bool rp_reload_modules(RpServer *server, const char *path, GError **error);

// scope.c

// Records that all later inputs import `module`.
void rp_add_scope_import(RpServer *server, const char *module, bool qualified);
void rp_remove_scope_import(RpServer *server, const char *module);
// `module` and `interface` must live as long as `server`.
void rp_add_to_scope(RpServer *server, const char *module, const RpInterface *interface,
                     bool is_from_input);
// Imports `unit`, with its exports in scope, in place of `previous`, which may be NULL.
void rp_replace_main_module(RpServer *server, const RpUnit *previous, RpUnit *unit);
// Completes the imports of `syntax`, and returns their interfaces.
const RpInterface **rp_import_scope(const RpServer *server, RpArena *arena, RpSyntax *syntax);
RpImport rp_make_import(RpArena *arena, const char *module);

// inputs.c. Each sets `*address` to the answer of its request.
bool rp_serve_input(RpServer *server, RpSourceText source, bool is_lazy, uint64_t *address,
                    GError **error);
bool rp_serve_definition(RpServer *server, const char *name, uint64_t *address, GError **error);
