// Note [Type speculation]
// ~~~~~~~~~~~~~~~~~~~~~~~
// If the types of a loop's numeric parameters are unknown, each probably has the first type that it
// is tested for. So the function becomes a wrapper:
//
//   f n = if sameType# n 0 then case n of { I# _ -> f' n } else f' n
//
// Type specialisation then gives the first call a copy of f' for Ints, whose recursion needs no
// test.
#include "stg/optimise/analysis/demand.h"
#include "stg/optimise/analysis/sccp.h"
#include "stg/optimise/specialise/specialiser.h"
#include "stg/optimise/specialise/type_tests.h"
#include "stg/util/components.h"

enum { MAX_SIZE = 500, MAX_TESTED_PARAMS = 6 };

// The graph of references between bindings. A recursive local group is a self-edge of its function.
typedef struct Graph {
  GHashTable *number_of; // plus one
  GArray *edges;
  uint32_t current;
} Graph;

static void add_edge(RpAtom *atom, void *context) {
  Graph *graph = context;
  void *number = g_hash_table_lookup(graph->number_of, rp_get_var(*atom));
  if (number)
    g_array_append_vals(graph->edges, &(RpEdge){graph->current, GPOINTER_TO_UINT(number) - 1}, 1);
}

static void add_edges(RpExpr **slot, void *context) {
  Graph *graph = context;
  if (rp_is_scope(*slot) && (*slot)->recursive)
    g_array_append_vals(graph->edges, &(RpEdge){graph->current, graph->current}, 1);
  rp_visit_atoms(*slot, add_edge, graph);
  rp_visit_children(*slot, add_edges, graph);
}

// The small functions that are part of a loop or contain one.
static RpBindings find_loops(RpArena *arena, RpModule *module) {
  RpBindings all = rp_list_bindings(arena, rp_get_top_level(module)), loops = {0};
  Graph graph = {rp_arena_map_new(arena), rp_arena_array_new(arena, sizeof(RpEdge)), 0};
  for (uint32_t i = 0; i < all.count; i++)
    g_hash_table_insert(graph.number_of, all.items[i]->var, GUINT_TO_POINTER(i + 1));
  for (; graph.current < all.count; graph.current++) {
    RpBinding *function = all.items[graph.current];
    if (function->kind == RP_BINDING_FUNCTION && rp_is_small(function->body, MAX_SIZE))
      add_edges(&function->body, &graph);
  }
  RpComponents components =
      rp_find_strong_components(arena, all.count, (RpEdge *)graph.edges->data, graph.edges->len);
  RP_FOR_EACH(component, components) {
    for (uint32_t i = 0; component.recursive && i < component.count; i++)
      RP_APPEND(arena, loops, all.items[component.nodes[i]]);
  }
  return loops;
}

static RpExpr *make_type_test(RpModule *module, RpVar *param, const RpConstructor *box, RpExpr *yes,
                              RpExpr *no) {
  RpAtom zero = {.kind = RP_ATOM_WORD};
  if (*box->fields != RP_REP_WORD)
    zero.kind = *box->fields == RP_REP_FLOAT ? RP_ATOM_FLOAT : RP_ATOM_DOUBLE;
  RpVar *example = rp_var_new(module, "_", RP_REP_EVALUATED);
  RpAtom args[] = {rp_make_atom(param), rp_make_atom(example)};
  yes = rp_make_match(module, no->position, args[0], box,
                      rp_make_vars(module, param->name, box->fields), yes);
  RpExpr *test = rp_make_test(module, no->position, RP_PRIM_same_type, (RpAtoms){args, 2}, yes, no);
  return rp_bind_var(module, rp_var_new(module, param->name, RP_REP_EVALUATED),
                     rp_make_eval(module, no->position, args[0]),
                     rp_make_construction(module, example, box, rp_wrap_atom(module, zero), test));
}

static void speculate_function(const RpTypeTests *tests, const RpSccp *sccp,
                               const RpDemands *demands, RpBinding *function) {
  RpOptimiser *optimiser = tests->optimiser;
  RpModule *module = optimiser->module;
  uint32_t unknown[MAX_TESTED_PARAMS];
  uint32_t count = 0;
  for (uint32_t i = 0; i < function->params.count && count < MAX_TESTED_PARAMS; i++) {
    const RpVar *param = function->params.items[i];
    if (!demands->lazy[param->id] && g_hash_table_contains(tests->tested, param) &&
        rp_get_var_value(sccp, param).kind == RP_ANY_VALUE)
      unknown[count++] = i;
  }
  if (!count || rp_get_origin(optimiser, function) & RP_OPT_GUESS)
    return;
  RpBinding *worker = rp_split_off_worker(module, function);
  rp_add_origin(optimiser, function, RP_OPT_GUESS);
  rp_add_origin(optimiser, worker, rp_get_origin(optimiser, function));
  rp_add_to_group(tests, function, worker);
  const RpExpr *call = function->body;
  for (uint32_t i = count; i-- > 0;) {
    RpVar *param = worker->params.items[unknown[i]];
    param->rep = RP_REP_EVALUATED;
    function->body = make_type_test(module, function->params.items[unknown[i]],
                                    g_hash_table_lookup(tests->tested, param), function->body,
                                    rp_clone(module, call));
  }
  optimiser->changes |= RP_OPT_GUESS;
}

void rp_speculate_types(RpOptimiser *optimiser) {
  RpTypeTests tests = rp_find_type_tests(optimiser);
  if (!g_hash_table_size(tests.tested))
    return;
  RpBindings loops = find_loops(optimiser->scratch, optimiser->module);
  const RpSccp *sccp = rp_run_sccp(optimiser, nullptr, nullptr);
  RpDemands demands = rp_analyse_demand(optimiser);
  RP_FOR_EACH(loop, loops) {
    speculate_function(&tests, sccp, &demands, loop);
  }
}
