// Dominators, by the iterative algorithm of Cooper, Harvey and Kennedy.
#pragma once

#include "stg/util/components.h"

enum { RP_UNREACHED = UINT32_MAX };

// Returns the immediate dominator of each node, or RP_UNREACHED if no path leads to the node. Node
// 0 is the entry.
uint32_t *rp_compute_dominators(RpArena *arena, uint32_t node_count, const RpEdge *edges,
                                size_t edge_count);
