// Parsing the +RTS options: docs/runtime-options.md.
#pragma once

#include "rts/base/options.h"

RpOptions rp_get_default_options(void);

// Returns an error message, or NULL on success. The string `option` must outlive `options`.
const char *rp_parse_option(RpOptions *options, const char *option);

extern const char rp_options_help[];
