// The runtime options that are built into a program: --rtsopts and --with-rtsopts.
#pragma once

#include "stg/driver/options.h"
#include "stg/machine/machine.h"

bool rp_parse_option_policy(const char *name, RpOptionPolicy *policy, GError **error);

// Returns a module that defines rp_built_in_options, or NULL if the defaults apply. It is a
// separate module, so that these options are not part of any other module's cache key.
RpMachineModule *rp_lower_runtime_options(RpArena *arena, const RpCommandOptions *options);
