// The directory lib/reprise/ghc, which holds the Haskell front end.
#pragma once

#include "stg/driver/build.h"

// The caller frees the result.
char *rp_get_ghc_path(const RpBuild *build, const char *name);
// Sets `build->ghc_version_key`, which changes with the format of exported STG. Fails if the front
// end is not built; the error message says that `needed_by` needs it.
bool rp_load_ghc_version(RpBuild *build, const char *needed_by, GError **error);
