// The runtime layer, which is the composition root: it allocates the state of the other layers,
// connects their interfaces, and parses the options.
//
// Invariants
// - Only this layer knows all of the roots and all of the state.
// - Each pointer in RpRuntime is set before rp_runtime_new returns, and never changes.
// - Runtimes share only static objects.
#pragma once

#include "rts/base/base.h"

// Returns NULL if there is not enough memory.
RpRuntime *rp_runtime_new(const RpProgram *program, const RpOptions *options);
// Runs the remaining C finalisers, as rp_runtime_free does. Returns false if a finaliser stopped
// the runtime.
bool rp_run_exit_finalisers(RpRuntime *runtime);
void rp_runtime_free(RpRuntime *runtime);
