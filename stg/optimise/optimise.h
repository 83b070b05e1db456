// The optimiser: a pipeline of passes over normal form. docs/optimiser.md describes them.
#pragma once

#include "stg/ir/ir.h"

typedef struct RpOptimiseOptions {
  bool enabled;                // false for -O0: only the required transformations run
  bool checked;                // whether run-time checks must be kept
  bool validate;               // validates the code after each pass
  const char *const *disabled; // NULL, or the names of transformations, ending with NULL
  const char *stop_after;      // NULL, or a name from rp_list_stages
} RpOptimiseOptions;

// Appends copies of the names that `disabled` accepts.
void rp_list_optional_transformations(GPtrArray *names);
// Appends copies of the names of all transformations and of all other pass instances.
void rp_list_stages(GPtrArray *names);

void rp_optimise(RpModule *module, const RpOptimiseOptions *options);
// Runs only passes that preserve calling conventions and run-time checks.
void rp_prepare_unfoldings(RpModule *module);
