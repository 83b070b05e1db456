// From a main module to an executable.
#pragma once

#include "stg/driver/graph.h"

// Returns the contents of the executable, from the cache if all of its inputs are tracked.
GBytes *rp_make_program(RpGraph *graph, GError **error);
