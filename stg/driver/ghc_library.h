// The libraries that come with GHC and that are exported when a program first imports them.
#pragma once

#include "stg/driver/build.h"

// Adds the modules in `module_paths` to `build->embedded`, and their C code to
// `build->library_inputs`. Fails if a module belongs to none of GHC's libraries.
bool rp_add_ghc_libraries(RpBuild *build, const GPtrArray *module_paths, GError **error);
