// Validates the invariants of normal form.
#pragma once

#include "stg/ir/ir.h"

// For flattened code. Aborts with a message that names the pass.
void rp_validate(RpModule *module, const char *pass);
