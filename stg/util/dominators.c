#include "stg/util/dominators.h"

#include <string.h>

// A linked list of edges for each node. A link is an edge index plus one, and 0 ends the list.
typedef struct Adjacency {
  uint32_t *first;
  uint32_t *next;
} Adjacency;

static Adjacency index_edges(RpArena *arena, uint32_t node_count, const RpEdge *edges,
                             size_t edge_count, bool incoming) {
  Adjacency lists = {RP_NEW(arena, uint32_t, node_count), RP_NEW(arena, uint32_t, edge_count)};
  for (size_t i = 0; i < edge_count; i++) {
    uint32_t *first = &lists.first[incoming ? edges[i].to : edges[i].from];
    lists.next[i] = *first;
    *first = i + 1;
  }
  return lists;
}

// Writes the reachable nodes to `order` in postorder, and returns their count. Consumes the lists
// of `outgoing`.
static uint32_t list_postorder(RpArena *arena, uint32_t node_count, const RpEdge *edges,
                               Adjacency outgoing, uint32_t *order) {
  uint32_t *path = RP_NEW(arena, uint32_t, node_count);
  bool *is_visited = RP_NEW(arena, bool, node_count);
  uint32_t listed_count = 0;
  is_visited[0] = true;
  for (uint32_t depth = 1; depth;) {
    uint32_t *edge = &outgoing.first[path[depth - 1]];
    if (!*edge) {
      order[listed_count++] = path[--depth];
      continue;
    }
    uint32_t to = edges[*edge - 1].to;
    *edge = outgoing.next[*edge - 1];
    if (!is_visited[to])
      path[depth++] = to;
    is_visited[to] = true;
  }
  return listed_count;
}

static uint32_t find_common_dominator(const uint32_t *dominator, const uint32_t *rank, uint32_t a,
                                      uint32_t b) {
  while (a != b) {
    if (rank[a] < rank[b])
      a = dominator[a];
    else
      b = dominator[b];
  }
  return a;
}

uint32_t *rp_compute_dominators(RpArena *arena, uint32_t node_count, const RpEdge *edges,
                                size_t edge_count) {
  uint32_t *order = RP_NEW(arena, uint32_t, node_count);
  uint32_t reachable_count = list_postorder(
      arena, node_count, edges, index_edges(arena, node_count, edges, edge_count, false), order);
  uint32_t *rank = RP_NEW(arena, uint32_t, node_count);
  for (uint32_t i = 0; i < reachable_count; i++)
    rank[order[i]] = i;
  Adjacency incoming = index_edges(arena, node_count, edges, edge_count, true);
  uint32_t *dominator = RP_NEW(arena, uint32_t, node_count);
  memset(dominator + 1, 0xff, (node_count - 1) * sizeof(uint32_t));
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = reachable_count - 1; i-- > 0;) {
      uint32_t best = RP_UNREACHED;
      for (uint32_t edge = incoming.first[order[i]]; edge && best; edge = incoming.next[edge - 1]) {
        uint32_t from = edges[edge - 1].from;
        if (dominator[from] != RP_UNREACHED)
          best = best == RP_UNREACHED ? from : find_common_dominator(dominator, rank, best, from);
      }
      changed |= dominator[order[i]] != best;
      dominator[order[i]] = best;
    }
  }
  return dominator;
}
