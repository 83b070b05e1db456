// The driver's part of -O2: Note [Whole program].
#pragma once

#include "stg/driver/graph.h"

// Links all source modules of `graph`, which must be free of errors, in `arena`. The optimiser can
// then read the unfoldings of any packaged module.
RpModule *rp_link_whole_program(const RpGraph *graph, RpArena *arena);
