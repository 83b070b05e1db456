// Creating capabilities, and changing how many are enabled.
#pragma once

#include "rts/base/base.h"

// Appends a capability to `runtime`. Returns false if there is no memory or address space for it.
bool rp_add_capability(RpRuntime *runtime);
void rp_free_capability(RpCap *cap);

// Enables `count` capabilities, or as many as the runtime can have. The caller is at a safepoint
// and outside a transaction, or no thread has run yet.
void rp_set_capability_count(RpCap *cap, unsigned count);
