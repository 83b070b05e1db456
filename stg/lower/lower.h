// From optimised normal form to machine IR.
#pragma once

#include "stg/machine/machine.h"

typedef struct RpLoweringOptions {
  bool checked;
  bool shares_direct_entries; // with other modules: Note [Direct calls]
} RpLoweringOptions;

// A main module defines `rp_program`. Returns NULL, and records the error in `module`, if the
// module exceeds a limit.
RpMachineModule *rp_lower_module(RpModule *module, RpLoweringOptions options);
