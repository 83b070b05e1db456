// The driver's interface to the Haskell front end: docs/haskell.md.
#pragma once

#include "stg/driver/build.h"

// Implements rp_translate_input for a Haskell input.
bool rp_translate_haskell(RpBuild *build, GError **error);
