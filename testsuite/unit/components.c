// Strongly connected components, compared with the transitive closure.
#include "stg/util/components.h"

#include "testsuite/unit/tap.h"

enum { MAX_NODES = 12, GRAPH_COUNT = 2000, CYCLE_LENGTH = 1000000 };

typedef struct Graph {
  uint32_t node_count, edge_count;
  RpEdge edges[2 * MAX_NODES];
  bool reaches[MAX_NODES][MAX_NODES]; // by one edge or more
} Graph;

static Graph make_random_graph(GRand *random) {
  Graph graph = {.node_count = g_rand_int_range(random, 1, MAX_NODES + 1)};
  int count = (int)graph.node_count;
  graph.edge_count = g_rand_int_range(random, 0, 2 * count + 1);
  for (uint32_t i = 0; i < graph.edge_count; i++) {
    graph.edges[i].from = g_rand_int_range(random, 0, count);
    graph.edges[i].to = g_rand_int_range(random, 0, count);
    graph.reaches[graph.edges[i].from][graph.edges[i].to] = true;
  }
  for (int via = 0; via < count; via++)
    for (int from = 0; from < count; from++)
      for (int to = 0; to < count; to++)
        graph.reaches[from][to] |= graph.reaches[from][via] && graph.reaches[via][to];
  return graph;
}

static bool are_components_of(const Graph *graph, RpComponents components) {
  uint32_t position[MAX_NODES] = {0}, total = 0;
  for (uint32_t i = 0; i < components.count; i++) {
    RpComponent component = components.items[i];
    for (uint32_t j = 0; j < component.count; j++, total++) {
      uint32_t node = component.nodes[j];
      if (position[node] || component.recursive != graph->reaches[node][node] ||
          (j && component.nodes[j - 1] > node))
        return false;
      position[node] = i + 1;
    }
  }
  for (uint32_t a = 0; a < graph->node_count; a++) {
    for (uint32_t b = 0; b < graph->node_count; b++) {
      bool are_connected = a == b || (graph->reaches[a][b] && graph->reaches[b][a]);
      if (are_connected != (position[a] == position[b]) ||
          (graph->reaches[a][b] && position[a] < position[b]))
        return false;
    }
  }
  return total == graph->node_count;
}

int main(void) {
  g_autoptr(RpArena) arena = rp_arena_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int correct_count = 0;
  for (int i = 0; i < GRAPH_COUNT; i++) {
    Graph graph = make_random_graph(random);
    correct_count += are_components_of(
        &graph, rp_find_strong_components(arena, graph.node_count, graph.edges, graph.edge_count));
  }
  TAP_EQUAL(correct_count, GRAPH_COUNT,
            "the components of random graphs are correct and in dependency order");
  TAP_EQUAL(rp_find_strong_components(arena, 0, nullptr, 0).count, 0,
            "an empty graph has no components");
  TAP_EQUAL(rp_find_strong_components(arena, 3, nullptr, 0).items[2].nodes[0], 2,
            "independent nodes keep their order");

  RpEdge *chain = RP_NEW(arena, RpEdge, CYCLE_LENGTH);
  for (uint32_t i = 0; i < CYCLE_LENGTH; i++)
    chain[i] = (RpEdge){i, (i + 1) % CYCLE_LENGTH};
  TAP_EQUAL(rp_find_strong_components(arena, CYCLE_LENGTH, chain, CYCLE_LENGTH).count, 1,
            "a cycle of a million nodes does not overflow the C stack");
  return tap_done();
}
