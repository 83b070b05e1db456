#include "stg/optimise/analysis/parameters.h"

#include "stg/util/components.h"

typedef struct Call {
  const RpExpr *expr;
  RpEdge edge; // between indices of `code`
} Call;

typedef struct Analysis {
  RpParameter *parameters;
  uint32_t *index_of; // by the id of a function or join point: its index in `code`
  GArray *calls;
  uint32_t current_index;
  uint32_t last_rank;
} Analysis;

static void rank_parameter(RpAtom *atom, void *context) {
  Analysis *analysis = context;
  if (rp_get_var(*atom) && !analysis->parameters[atom->var->id].rank)
    analysis->parameters[atom->var->id].rank = ++analysis->last_rank;
}

static void visit_expr(RpExpr **slot, void *context);

static void visit_group(Analysis *analysis, RpBindings group) {
  uint32_t outer_index = analysis->current_index;
  RP_FOR_EACH(binding, group) {
    bool is_code = binding->kind == RP_BINDING_FUNCTION || binding->kind == RP_BINDING_JOIN;
    analysis->current_index = is_code ? analysis->index_of[binding->var->id] : outer_index;
    if (binding->body)
      visit_expr(&binding->body, analysis);
  }
  analysis->current_index = outer_index;
}

// The bindings of a scope run after its body starts, so they are visited second.
static void visit_expr(RpExpr **slot, void *context) {
  Analysis *analysis = context;
  RpExpr *expr = *slot;
  if (rp_is_scope(expr)) {
    visit_expr(&expr->body, analysis);
    visit_group(analysis, expr->bindings);
    return;
  }
  rp_visit_atoms(expr, rank_parameter, analysis);
  const RpBinding *callee = rp_get_target(expr);
  if (callee) {
    Call call = {expr, {analysis->current_index, analysis->index_of[callee->var->id]}};
    g_array_append_val(analysis->calls, call);
  }
  rp_visit_children(expr, visit_expr, analysis);
}

// Returns the component of each node.
static const uint32_t *number_components(RpArena *arena, uint32_t node_count, const GArray *calls) {
  RpEdge *edges = RP_NEW(arena, RpEdge, calls->len);
  for (guint i = 0; i < calls->len; i++)
    edges[i] = g_array_index(calls, Call, i).edge;
  RpComponents components = rp_find_strong_components(arena, node_count, edges, calls->len);
  uint32_t *component_of = RP_NEW(arena, uint32_t, node_count);
  for (uint32_t i = 0; i < components.count; i++)
    for (uint32_t j = 0; j < components.items[i].count; j++)
      component_of[components.items[i].nodes[j]] = i;
  return component_of;
}

// Returns whether the call shows a new accumulator.
static bool mark_accumulators(RpParameter *parameters, const RpExpr *call) {
  bool changed = false;
  for (uint32_t i = 0; i < call->args.count; i++) {
    const RpVar *argument = rp_get_var(call->args.items[i]);
    RpParameter *parameter = &parameters[rp_get_target(call)->params.items[i]->id];
    if (!argument || argument->module || parameter->accumulates)
      continue;
    parameter->accumulates =
        argument->binding ? rp_is_thunk(argument->binding) : parameters[argument->id].accumulates;
    changed |= parameter->accumulates;
  }
  return changed;
}

const RpParameter *rp_analyse_parameters(const RpOptimiser *optimiser, RpBindings code) {
  RpModule *module = optimiser->module;
  enum { MAX_ROUNDS = 8 };
  RpArena *arena = optimiser->scratch;
  g_autoptr(GArray) calls = g_array_new(false, false, sizeof(Call));
  // The last node represents all top-level thunks.
  Analysis analysis = {.parameters = RP_NEW(arena, RpParameter, module->var_count),
                       .index_of = RP_NEW(arena, uint32_t, module->var_count),
                       .calls = calls,
                       .current_index = code.count};
  for (guint i = 0; i < code.count; i++) {
    const RpBinding *binding = code.items[i];
    analysis.index_of[binding->var->id] = i;
    RP_FOR_EACH(param, binding->params) {
      analysis.parameters[param->id].owner = binding;
    }
  }
  visit_group(&analysis, rp_get_top_level(module));
  visit_group(&analysis, rp_view_bindings(module->unfoldings));

  const uint32_t *component_of = number_components(arena, code.count + 1, calls);
  bool changed = true;
  for (int round = 0; changed && round < MAX_ROUNDS; round++) {
    changed = false;
    for (guint i = 0; i < calls->len; i++) {
      Call call = g_array_index(calls, Call, i);
      if (component_of[call.edge.from] == component_of[call.edge.to])
        changed |= mark_accumulators(analysis.parameters, call.expr);
    }
  }
  return analysis.parameters;
}
