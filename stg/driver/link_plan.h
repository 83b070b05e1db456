// A link plan lists what the Haskell front end needs linked. stg/ghc/exporter/Link.hs documents the
// format.
#pragma once

#include "stg/driver/build.h"

#define RP_LINK_PLAN_SUFFIX ".link"

// Replaces the build's input by the plan's main module, and adds the plan's inputs and options.
bool rp_apply_link_plan(RpBuild *build, const char *path, GError **error);
