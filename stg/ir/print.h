// Prints normal form for `reprise dump`.
#pragma once

#include "stg/ir/ir.h"

// Locals carry their ids, as in `x_12`. The caller frees the text.
char *rp_ir_print(const RpModule *module);
