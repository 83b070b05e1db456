#include "stg/lower/references.h"

#include "stg/ir/query.h"
#include "stg/lower/names.h"
#include "stg/util/components.h"
#include "stg/util/order.h"

uint32_t rp_new_reference_node(RpLowerer *lowerer) {
  g_ptr_array_add(lowerer->nodes, nullptr);
  return lowerer->nodes->len - 1;
}

uint32_t rp_get_global_node(RpLowerer *lowerer, const RpVar *var) {
  void *found;
  if (g_hash_table_lookup_extended(lowerer->global_nodes, var, nullptr, &found))
    return GPOINTER_TO_UINT(found);
  uint32_t node = rp_new_reference_node(lowerer);
  g_hash_table_insert(lowerer->global_nodes, (void *)var, GUINT_TO_POINTER(node));
  if (var->binding ? var->binding->kind == RP_BINDING_THUNK : rp_rep_is_pointer(var->rep))
    lowerer->nodes->pdata[node] = rp_get_object_label(lowerer, var);
  return node;
}

void rp_add_reference(RpLowerer *lowerer, uint32_t from, uint32_t to) {
  RpEdge edge = {from, to};
  g_array_append_val(lowerer->edges, edge);
}

static int compare_edge_sources(const void *a, const void *b) {
  return rp_compare_integers(((const RpEdge *)a)->from, ((const RpEdge *)b)->from);
}

// Sorts the edges. Returns the index of each node's first edge, followed by the edge count.
static uint32_t *index_edges(RpLowerer *lowerer) {
  g_array_sort(lowerer->edges, compare_edge_sources);
  uint32_t *first_edge = RP_NEW(lowerer->arena, uint32_t, lowerer->nodes->len + 1);
  for (guint i = 0; i < lowerer->edges->len; i++)
    first_edge[g_array_index(lowerer->edges, RpEdge, i).from + 1]++;
  for (guint node = 0; node < lowerer->nodes->len; node++)
    first_edge[node + 1] += first_edge[node];
  return first_edge;
}

static RpLabel *define_table(RpLowerer *lowerer, const GPtrArray *objects) {
  if (objects->len <= 1)
    return objects->len ? objects->pdata[0] : nullptr;
  RpData *table = rp_define_data(lowerer->machine, RP_DATA_REFERENCES, nullptr, objects->len + 2);
  table->words[0].label =
      rp_get_label(lowerer->machine, "rp_static_reference_table_info", RP_LINK_IMPORTED);
  for (guint i = 0; i < objects->len; i++)
    table->words[i + 1].label = objects->pdata[i];
  return table->label;
}

RpLabel **rp_define_reference_tables(RpLowerer *lowerer) {
  const uint32_t *first_edge = index_edges(lowerer);
  const RpEdge *edges = (RpEdge *)lowerer->edges->data;
  RpLabel **node_objects = (RpLabel **)lowerer->nodes->pdata;
  RpComponents components =
      rp_find_strong_components(lowerer->arena, lowerer->nodes->len, edges, lowerer->edges->len);
  RP_FOR_EACH(component, components) {
    if (node_objects[component.nodes[0]])
      continue;
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    for (uint32_t i = 0; i < component.count; i++) {
      for (uint32_t edge = first_edge[component.nodes[i]];
           edge < first_edge[component.nodes[i] + 1]; edge++) {
        void *object = node_objects[edges[edge].to];
        if (object && g_hash_table_add(seen, object))
          g_ptr_array_add(objects, object);
      }
    }
    RpLabel *table = define_table(lowerer, objects);
    for (uint32_t i = 0; i < component.count; i++)
      node_objects[component.nodes[i]] = table;
  }
  return node_objects;
}
