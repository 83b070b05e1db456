// Strongly connected components of a graph, in linear time and without recursion.
#pragma once

#include <stdint.h>

#include "stg/util/arena.h"

// `from` depends on `to`. Nodes are numbered from 0, and edges may repeat.
typedef struct RpEdge {
  uint32_t from;
  uint32_t to;
} RpEdge;

typedef struct RpComponent {
  uint32_t *nodes; // ascending
  uint32_t count;
  bool recursive; // whether an edge stays inside the component
} RpComponent;

typedef struct RpComponents {
  RpComponent *items;
  uint32_t count;
} RpComponents;

// Returns the components in dependency order: each follows those that it depends on. Independent
// nodes keep their relative order where possible.
RpComponents rp_find_strong_components(RpArena *arena, uint32_t node_count, const RpEdge *edges,
                                       size_t edge_count);
