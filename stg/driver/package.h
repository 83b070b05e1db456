// A package is a directory of precompiled modules:
//
//   Data/Queue.sti   a module's interface
//   Data/Queue.stu   its unfoldings, for optimising its importers
//   checked.a        the code of all its modules; unchecked.a is the other variant
//   checked.json     the manifest: the runtime version of that code, and each module's imports
//
// A module is identified by its path without an extension, such as "Data/Queue".
#pragma once

#include <jansson.h>

#include "stg/driver/build.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define RP_INTERFACE_SUFFIX ".sti"

// The caller frees these paths.
char *rp_package_get_interface_path(const char *package, const char *module_path);
char *rp_package_get_unfoldings_path(const char *package, const char *module_path);
char *rp_package_get_archive_path(const RpBuild *build, const char *package);
// Removes the archives of both variants.
void rp_package_remove_archives(const char *package);

// `imports` is an object that maps each module to an array of those that it imports.
bool rp_package_write_imports(const RpBuild *build, const char *package, json_t *imports,
                              GError **error);
// Returns the imports in the manifest. Fails unless the package's code is compatible with `build`.
json_t *rp_package_read_imports(const RpBuild *build, const char *package, GError **error);
