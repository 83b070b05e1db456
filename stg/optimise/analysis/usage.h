// Occurrence analysis, which also removes dead code.
#pragma once

#include "stg/optimise/passes.h"

typedef struct RpUsage {
  uint32_t use_count;
  uint32_t call_count;     // the uses that are saturated calls or jumps
  uint32_t size;           // of the variable's function or join point, in nodes and atoms
  bool has_known_argument; // some jump's only argument is a literal or a known constructor
} RpUsage;

// Returns an entry for each variable id, which the caller frees. Dead code is removed and not
// counted, unless it contains a check that `optimiser->checked` requires.
RpUsage *rp_count_usage(const RpOptimiser *optimiser);

// Whether `binding` has a use that is not a saturated call.
static inline bool rp_escapes(const RpUsage *usage, const RpBinding *binding) {
  return usage[binding->var->id].use_count > usage[binding->var->id].call_count;
}
