// STG modules that the Haskell front end embeds in object files and archives.
//
// Each module is a section that the linker discards, containing NUL-terminated source text. The
// section's name is ".reprise.module/" or ".reprise.root/" followed by the module path, such as
// "Text/Data/Text". A root module has foreign exports, so it is linked even if no module imports
// it.
#pragma once

#include "stg/util/error.h"

typedef struct RpEmbeddedModule {
  char *module_path;
  GBytes *text;
  bool is_root;
  bool is_archived;
} RpEmbeddedModule;

// Returns an empty table from module path to RpEmbeddedModule.
GHashTable *rp_embedded_table_new(void);

// Adds the modules of an object file or archive to `table`. `contents` is the entire content of
// `file`. Sets `*has_code` to whether the file has anything else for the linker.
bool rp_read_embedded_modules(GHashTable *table, const char *file, GBytes *contents, bool *has_code,
                              GError **error);
