// The specialiser: copies a function for what is known about its arguments.
//
// A key is a function and a pattern for each parameter. Calls with equal keys share one copy, so a
// recursive call in a copy returns to that copy. All copies are charged to one growth budget.
// constants.c and types.c choose the keys.
#pragma once

#include "stg/optimise/passes.h"

typedef struct RpSpecialisationKey {
  const RpBinding *function;
  RpVar **values;              // by parameter: NULL, or the variable that replaces it in the copy
  const RpConstructor **types; // by parameter: NULL, or the constructor of its argument
} RpSpecialisationKey;

typedef struct RpSpecialiser {
  RpOptimiser *optimiser;
  GHashTable *cache;       // from a key to its copy
  GHashTable *copy_counts; // from a function to the number of its copies
  GHashTable *param_uses;  // memoises the analysis in constants.c
  GPtrArray *copies;       // of RpBinding, in the order of creation
} RpSpecialiser;

// These results live in `optimiser->scratch`. A new key has no patterns.
RpSpecialiser *rp_specialiser_new(RpOptimiser *optimiser);
RpSpecialisationKey rp_make_key(const RpSpecialiser *specialiser, const RpBinding *function);

// Returns the copy for `key`, or NULL if the function already has `max_copies` or the budget is
// exhausted. A new copy is appended to `copies`, and the caller must put it in scope.
RpBinding *rp_get_copy(RpSpecialiser *specialiser, RpSpecialisationKey key,
                       RpTransformations origin, unsigned max_copies);
// Makes `call` call `copy`, without the arguments that `key` has replaced.
void rp_redirect_call(RpExpr *call, RpSpecialisationKey key, const RpBinding *copy);

// `instantiate`, for the call in `*slot`. Returns whether it applied. With `counts_closures`, it
// also applies if the known function is called only inside closures.
bool rp_transform_static_arguments(RpSpecialiser *specialiser, RpExpr **slot, bool counts_closures);
void rp_specialise_constants(RpSpecialiser *specialiser);
void rp_specialise_types(RpSpecialiser *specialiser);
void rp_speculate_types(RpOptimiser *optimiser);
