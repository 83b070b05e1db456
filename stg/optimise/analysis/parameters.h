// The properties of parameters that Note [Order of evaluation] uses.
#pragma once

#include "stg/optimise/passes.h"

typedef struct RpParameter {
  const RpBinding *owner; // NULL for a variable that is no parameter
  uint32_t rank;          // lower for one that the owner's body uses earlier
  bool accumulates;       // a recursive call passes a new thunk for it, or another accumulator
} RpParameter;

// Returns an entry for each variable id. `code` lists the functions and join points.
const RpParameter *rp_analyse_parameters(const RpOptimiser *optimiser, RpBindings code);
