// The state that all steps of one command share.
#pragma once

#include <stdatomic.h>

#include "stg/driver/cache.h"
#include "stg/driver/options.h"
#include "stg/driver/scratch.h"
#include "stg/util/arena.h"

typedef struct RpBuild {
  RpCommandOptions *options;
  RpArena *arena; // only for the main thread
  RpCache cache;
  RpScratch scratch;
  // These paths are derived from the executable's path, so that an installation is relocatable.
  const char *include_directory; // contains reprise/
  const char *library_directory; // lib/reprise
  const char *std_package;
  // The path prefix of modules that a front end generated in the scratch directory, or NULL.
  const char *generated_prefix;
  GHashTable *embedded;        // for a Haskell program, the modules in its objects: embedded.h
  const char *ghc_version_key; // set by rp_load_ghc_version
  // For the parts of GHC's libraries that the program uses: Note [Exporting on first use].
  GHashTable *library_parts; // the set of their names
  GPtrArray *library_inputs; // for the linker
  atomic_flag has_announced_export;
  RpKey compiler_key; // identifies this executable
  RpKey headers_key;  // digest of the runtime's headers
  int wait_status;    // of the program that the command ran; the command exits with it
} RpBuild;

// Call rp_build_clear even if this fails.
bool rp_build_init(RpBuild *build, RpCommandOptions *options, GError **error);
void rp_build_clear(RpBuild *build);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RpBuild, rp_build_clear)
