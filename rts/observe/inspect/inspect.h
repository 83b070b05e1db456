// Describes a value and everything reachable from it, without evaluating or modifying anything:
// docs/inspecting.md.
#pragma once

#include "reprise/base/capability.h"

// Shows at most `max_items` objects and `max_items` frames. The caller frees the result. Pauses the
// world, so the caller holds no lock.
char *rp_inspect(RpCap *cap, RpWord value, bool as_graph, size_t max_items);
