// The driver's record of one module: a source file, or an interface in a package.
#pragma once

#include "stg/driver/build.h"
#include "stg/front/front.h"
#include "stg/optimise/unfoldings/unfoldings.h"

typedef struct RpUnit {
  RpArena *arena;
  const char *module_path;   // such as "Data/Queue"
  const char *file;          // its source or its interface
  const char *display_path;  // the file name in positions and error messages
  const char *package;       // NULL for a source file
  const char *expected_name; // the name that it was imported by, or NULL
  const char *std_package;   // NULL with --no-std
  RpRole role;
  bool names_only; // by --names-only, or because it is from a Haskell library

  // Set by rp_unit_load. A packaged module has only `interface_text` and `interface_key`.
  GBytes *source; // set beforehand for an embedded module
  RpKey source_key;
  const char *name;
  RpImport *import_names;
  size_t import_count;
  GBytes *interface_text; // NULL after a syntax error
  RpKey interface_key;

  struct RpUnit **imports; // one for each of `import_names`; NULL where it was not found
  const char *errors;      // formatted source errors, or NULL

  // Set by rp_unit_load_unfoldings: Note [Unfoldings]. NULL if the module has none. In a whole
  // program, those of a source file are all its definitions.
  GBytes *unfoldings_file;
  RpKey unfoldings_key;
  const RpUnfoldings *unfoldings;

  GMutex interface_lock;
  RpArena *interface_arena;
  const RpInterface *interface;
} RpUnit;

RpUnit *rp_unit_new(const char *file);
void rp_unit_free(RpUnit *unit);

// The functions below need a stack of RP_FRONT_STACK_BYTES. They store source errors in
// `unit->errors`, not in `error`.

bool rp_unit_load(const RpBuild *build, RpUnit *unit, GError **error);
RpSyntax *rp_unit_parse(RpUnit *unit, RpArena *arena, RpDiagnostics *diagnostics);
// Leaves `*module` NULL if `unit` or one of its imports has errors.
bool rp_unit_normalise(RpUnit *unit, RpArena *arena, RpModule **module, GError **error);
// The imports of `unit` must already be loaded.
bool rp_unit_load_unfoldings(const RpBuild *build, RpUnit *unit, GError **error);
// Adds every input of rp_unit_normalise to `checksum`.
void rp_unit_add_to_key(const RpUnit *unit, GChecksum *checksum);
