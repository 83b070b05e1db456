// Tarjan's algorithm. The depth-first search is iterative, and its path is linked through `parent`.
#include "stg/util/components.h"

#define NO_INDEX UINT32_MAX

typedef struct Node {
  uint32_t next_edge;  // index of the next outgoing edge to follow
  uint32_t parent;     // in the depth-first search tree
  uint32_t stack_next; // the next node on the stack of nodes without a component
  uint32_t preorder;   // preorder number, from 1
  uint32_t low_link;   // the minimum `preorder` of the stacked nodes that this node reaches
  uint32_t component;
} Node;

typedef struct Search {
  Node *nodes;
  const RpEdge *edges;
  uint32_t *sibling_edges; // for each edge, the next with the same `from`
  uint32_t stack_top;
  uint32_t discovered_count;
  RpComponents components;
} Search;

static void discover_node(Search *search, uint32_t index, uint32_t parent) {
  Node *node = &search->nodes[index];
  node->parent = parent;
  node->preorder = node->low_link = ++search->discovered_count;
  node->stack_next = search->stack_top;
  search->stack_top = index;
}

static void pop_component(Search *search, uint32_t root) {
  uint32_t member;
  do {
    member = search->stack_top;
    search->stack_top = search->nodes[member].stack_next;
    search->nodes[member].component = search->components.count;
    search->components.items[search->components.count].count++;
  } while (member != root);
  search->components.count++;
}

static void search_from(Search *search, uint32_t current) {
  discover_node(search, current, NO_INDEX);
  while (current != NO_INDEX) {
    Node *node = &search->nodes[current];
    if (node->next_edge == NO_INDEX) {
      if (node->low_link == node->preorder)
        pop_component(search, current);
      current = node->parent;
      continue;
    }
    uint32_t target = search->edges[node->next_edge].to;
    if (!search->nodes[target].preorder) {
      // `next_edge` does not advance, so the edge is examined again when the search returns here.
      discover_node(search, target, current);
      current = target;
      continue;
    }
    if (search->nodes[target].component == NO_INDEX)
      node->low_link = MIN(node->low_link, search->nodes[target].low_link);
    node->next_edge = search->sibling_edges[node->next_edge];
  }
}

static void list_members(const Search *search, uint32_t *storage, uint32_t node_count) {
  for (uint32_t i = 0; i < search->components.count; i++) {
    RpComponent *component = &search->components.items[i];
    component->nodes = storage;
    storage += component->count;
    component->count = 0;
  }
  for (uint32_t i = 0; i < node_count; i++) {
    RpComponent *component = &search->components.items[search->nodes[i].component];
    component->nodes[component->count++] = i;
  }
}

RpComponents rp_find_strong_components(RpArena *arena, uint32_t node_count, const RpEdge *edges,
                                       size_t edge_count) {
  g_autofree Node *nodes = g_new(Node, node_count);
  g_autofree uint32_t *sibling_edges = g_new(uint32_t, edge_count);
  for (uint32_t i = 0; i < node_count; i++)
    nodes[i] = (Node){.next_edge = NO_INDEX, .component = NO_INDEX};
  for (size_t i = edge_count; i-- > 0;) {
    sibling_edges[i] = nodes[edges[i].from].next_edge;
    nodes[edges[i].from].next_edge = (uint32_t)i;
  }

  Search search = {nodes,    edges, sibling_edges,
                   NO_INDEX, 0,     {RP_NEW(arena, RpComponent, node_count), 0}};
  for (uint32_t i = 0; i < node_count; i++)
    if (!nodes[i].preorder)
      search_from(&search, i);

  list_members(&search, RP_NEW(arena, uint32_t, node_count), node_count);
  for (size_t i = 0; i < edge_count; i++)
    if (nodes[edges[i].from].component == nodes[edges[i].to].component)
      search.components.items[nodes[edges[i].from].component].recursive = true;
  return search.components;
}
