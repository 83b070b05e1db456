// The entry point for front ends that translate other languages to STG.
#pragma once

#include "stg/driver/build.h"

// Rewrites `build->options` to describe an STG program; an STG input needs no change. A front end
// writes a directory of modules and sets `input` to the main module. It may also add search
// directories, packages, C files and libraries, and clear `checked` and `uses_std`.
bool rp_translate_input(RpBuild *build, GError **error);
