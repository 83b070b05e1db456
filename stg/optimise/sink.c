// Moves an allocation into the only branches that use it. A thunk that reaches its evaluation is
// evaluated in place.
//
// Note [What a thunk may sink past]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// If a step captures and is resumed twice, a thunk that has moved past it is allocated and
// evaluated twice. So a thunk passes a step that may capture only if it is repeatable (RpCost). A
// selector thunk passes no step that may collect, since its purpose is to release the rest of its
// object.
#include "stg/ir/cost.h"
#include "stg/optimise/analysis/demand.h"

enum { MAX_USES = 6, MAX_STEPS = 64, MAX_SPECULATED_SIZE = 48, MAX_FIELDS_SAVED = 2 };

// Nodes are numbered in preorder. `first` is a node's number, and `last` that of its last
// descendant.
typedef struct Span {
  uint32_t first, last;
} Span;

typedef struct Use {
  RpAtom *atom;
  const Span *site; // for a use in a closure, that of its let
} Use;

typedef struct Uses {
  Use items[MAX_USES];
  uint32_t count; // may exceed MAX_USES
  uint32_t depth; // of the variable's let, in closures
} Uses;

typedef struct Sinker {
  RpModule *module;
  RpArena *arena;
  RpDemands demands;
  GHashTable *spans; // by expression
  GHashTable *uses;  // by variable, for those that may sink
  GPtrArray
      *sites; // the spans of the enclosing closures' lets, followed by that of the current node
  uint32_t node_count;
  bool changed;
} Sinker;

static Span *get_span(const Sinker *sinker, const RpExpr *expr) {
  return g_hash_table_lookup(sinker->spans, expr);
}

// ---- Finding the uses

static void add_use(Uses *uses, Use use) {
  if (uses->count < MAX_USES)
    uses->items[uses->count] = use;
  uses->count++;
}

static void record_use(RpAtom *atom, void *context) {
  const Sinker *sinker = context;
  Uses *uses = g_hash_table_lookup(sinker->uses, rp_get_var(*atom));
  if (uses)
    add_use(uses, (Use){atom, sinker->sites->pdata[uses->depth]});
}

static void number_nodes(RpExpr **slot, void *context) {
  Sinker *sinker = context;
  RpExpr *expr = *slot;
  Span *span = RP_NEW(sinker->arena, Span, 1);
  span->first = ++sinker->node_count;
  g_hash_table_insert(sinker->spans, expr, span);
  guint depth = sinker->sites->len;
  g_ptr_array_add(sinker->sites, span);
  rp_visit_atoms(expr, record_use, sinker);
  if (expr->kind == RP_EXPR_LET)
    rp_visit_bodies(expr->bindings, number_nodes, sinker);
  g_ptr_array_set_size(sinker->sites, (gint)depth);
  if (expr->kind == RP_EXPR_LET && !expr->recursive)
    g_hash_table_insert(sinker->uses, expr->bindings.items[0]->var,
                        rp_arena_copy(sinker->arena, &(Uses){.depth = depth}, sizeof(Uses)));
  if (expr->kind == RP_EXPR_LET)
    number_nodes(&expr->body, sinker);
  else
    rp_visit_children(expr, number_nodes, sinker);
  span->last = sinker->node_count;
}

static Uses get_uses_within(const Sinker *sinker, const Uses *uses, const RpExpr *expr) {
  const Span *span = get_span(sinker, expr);
  Uses within = {0};
  for (const Use *use = uses->items; use < uses->items + uses->count; use++) {
    if (use->site->first >= span->first && use->site->first <= span->last)
      add_use(&within, *use);
  }
  return within;
}

static bool has_all_uses(const Sinker *sinker, const Uses *uses, const RpExpr *expr) {
  return get_uses_within(sinker, uses, expr).count == uses->count;
}

static bool is_used_at(const Sinker *sinker, const Uses *uses, const RpExpr *expr) {
  for (const Use *use = uses->items; use < uses->items + uses->count; use++) {
    if (use->site == get_span(sinker, expr))
      return true;
  }
  return false;
}

// ---- Legality

static bool may_pass(Sinker *sinker, const RpBinding *binding, const RpExpr *step) {
  if (rp_is_inline_operation(step))
    return true;
  if (!rp_is_thunk(binding))
    return binding->constructor && binding->fields.count <= MAX_FIELDS_SAVED;
  if (rp_find_selection(binding->body).constructor)
    return false;
  return (rp_get_effect(&sinker->demands, step) != RP_ANY_EFFECT &&
          rp_get_effect(&sinker->demands, binding->body) != RP_ANY_EFFECT) ||
         rp_estimate_cost(binding->body, true).is_repeatable;
}

static bool evaluates_thunk(const RpExpr *step, const RpBinding *thunk) {
  return step->kind == RP_EXPR_EVAL && rp_get_var(step->head) == thunk->var;
}

// Only a thunk that cannot capture may lose its update frame, which is a barrier. In tail position
// nothing is left to evaluate its result.
static bool can_run_before(Sinker *sinker, const RpBinding *thunk, RpExpr *expr) {
  RpEffect effect =
      rp_is_thunk(thunk) ? rp_get_effect(&sinker->demands, thunk->body) : RP_ANY_EFFECT;
  const RpExpr *step = rp_get_first_step(expr);
  if (evaluates_thunk(step, thunk))
    return effect != RP_ANY_EFFECT &&
           (step != expr || !rp_may_return_thunk(&sinker->demands, thunk->body));
  return effect == RP_NO_EFFECT && rp_is_demanded(&sinker->demands, expr, thunk->var);
}

// ---- Moving

static void insert_node(Sinker *sinker, RpExpr **slot, RpExpr *node, Span *span) {
  *span = *get_span(sinker, *slot);
  g_hash_table_insert(sinker->spans, node, span);
  node->body = *slot;
  *slot = node;
}

// The thunk's tail calls remain tail calls. Its body takes the span of its let, which has its uses.
static void replace_tail(Sinker *sinker, RpExpr **slot, const RpBinding *thunk, Span *span) {
  *span = *get_span(sinker, *slot);
  g_hash_table_insert(sinker->spans, thunk->body, span);
  *slot = thunk->body;
}

// Returns the subexpression that has all the uses, or NULL. Sets `*is_conditional` if not every
// path reaches it.
static RpExpr **find_next_slot(Sinker *sinker, const RpBinding *binding, const Uses *uses,
                               RpExpr *expr, bool *is_conditional) {
  if (is_used_at(sinker, uses, expr) || is_used_at(sinker, uses, rp_get_first_step(expr)))
    return nullptr;
  if (expr->kind == RP_EXPR_BIND && expr->bound->kind == RP_EXPR_CONTROL &&
      has_all_uses(sinker, uses, expr->bound))
    expr = expr->bound;
  // What follows a control primop has its variables in registers.
  if (expr->kind == RP_EXPR_CONTROL)
    return rp_is_thunk(binding) ? &expr->body : nullptr;
  if (expr->kind == RP_EXPR_BIND && !may_pass(sinker, binding, expr->bound))
    return nullptr;
  RpExpr **next = expr->body && has_all_uses(sinker, uses, expr->body) ? &expr->body : nullptr;
  if (expr->kind == RP_EXPR_JOIN && !next && !expr->recursive &&
      has_all_uses(sinker, uses, expr->bindings.items[0]->body) &&
      may_pass(sinker, binding, expr->body))
    return &expr->bindings.items[0]->body;
  if (expr->kind != RP_EXPR_SWITCH)
    return next;
  for (uint32_t i = 0; !next && i < MIN(expr->alternatives.count, MAX_STEPS); i++)
    if (has_all_uses(sinker, uses, expr->alternatives.items[i].body))
      next = &expr->alternatives.items[i].body;
  *is_conditional = next && expr->alternatives.count + (expr->body != nullptr) > 1;
  return next;
}

static void sink_into(Sinker *sinker, RpExpr *let, const Uses *uses, RpExpr **slot);

// Gives a branch its own copy of a constructor.
static void copy_into_branch(Sinker *sinker, const RpExpr *let, const Uses *all, RpExpr **branch) {
  Uses uses = get_uses_within(sinker, all, *branch);
  if (!uses.count)
    return;
  RpBinding *copy = rp_clone_binding(sinker->module, let->bindings.items[0]);
  RpExpr *node = rp_make_scope(sinker->module, RP_EXPR_LET, copy, nullptr);
  Span *span = RP_NEW(sinker->arena, Span, 1);
  g_hash_table_insert(sinker->spans, node, span);
  for (uint32_t i = 0; i < uses.count; i++)
    uses.items[i].atom->var = copy->var;
  for (uint32_t i = 0; i < copy->fields.count; i++) {
    Uses *field_uses = g_hash_table_lookup(sinker->uses, rp_get_var(copy->fields.items[i]));
    // The field's own let must not move.
    if (field_uses)
      field_uses->count = MAX_USES + 1;
  }
  sink_into(sinker, node, &uses, branch);
}

// A constructor that only some of the branches use is built in each of those.
static bool copy_into_branches(Sinker *sinker, const RpExpr *let, const Uses *uses, RpExpr *match) {
  if (!let->bindings.items[0]->constructor || match->kind != RP_EXPR_SWITCH ||
      match->alternatives.count > MAX_STEPS || is_used_at(sinker, uses, match))
    return false;
  for (uint32_t i = 0; i < match->alternatives.count; i++)
    copy_into_branch(sinker, let, uses, &match->alternatives.items[i].body);
  if (match->body)
    copy_into_branch(sinker, let, uses, &match->body);
  return true;
}

// After this step, one input of a small thunk is evaluated or matched, which may allow speculation.
static bool evaluates_input(const RpExpr *expr, const RpBinding *binding) {
  const RpVar *input = expr->kind == RP_EXPR_SWITCH ? rp_get_var(expr->head)
                       : rp_get_eval_result(expr)   ? rp_get_var(expr->bound->head)
                                                    : nullptr;
  return input && !input->module && rp_is_thunk(binding) &&
         rp_is_small(binding->body, MAX_SPECULATED_SIZE) && rp_uses_var(binding->body, input);
}

// Inserts `let` at `*slot` or below it.
static void sink_into(Sinker *sinker, RpExpr *let, const Uses *uses, RpExpr **slot) {
  const RpBinding *binding = let->bindings.items[0];
  RpExpr **best = slot;
  for (int steps = 0; steps < MAX_STEPS; steps++) {
    bool is_conditional = false;
    RpExpr **next = find_next_slot(sinker, binding, uses, *slot, &is_conditional);
    if (!next)
      break;
    if (evaluates_input(*slot, binding))
      is_conditional = sinker->changed = true;
    slot = next;
    best = is_conditional ? slot : best;
  }
  if (!can_run_before(sinker, binding, *slot)) {
    if (!copy_into_branches(sinker, let, uses, *slot))
      insert_node(sinker, best, let, get_span(sinker, let));
    return;
  }
  sinker->changed = true;
  if (evaluates_thunk(*slot, binding))
    replace_tail(sinker, slot, binding, get_span(sinker, let));
  else
    insert_node(sinker, slot, rp_evaluate_in_place(sinker->module, binding, nullptr),
                get_span(sinker, let));
}

// A constructor without variables is static, and costs nothing where it is.
static bool is_allocated(const RpBinding *binding) {
  RP_FOR_EACH(field, binding->fields) {
    if (rp_get_var(field))
      return true;
  }
  return binding->body;
}

// Inner lets move first, since an outer let can move only as far as the lets that use it.
static void sink_lets(RpExpr **slot, void *context) {
  Sinker *sinker = context;
  RpExpr *let = *slot;
  rp_visit_children(let, sink_lets, context);
  if (let->kind != RP_EXPR_LET || let->recursive || !is_allocated(let->bindings.items[0]))
    return;
  const Uses *uses = g_hash_table_lookup(sinker->uses, let->bindings.items[0]->var);
  if (!uses->count || uses->count > MAX_USES)
    return;
  *slot = let->body;
  sink_into(sinker, let, uses, slot);
}

void rp_sink_allocations(RpOptimiser *optimiser) {
  RpArena *arena = optimiser->scratch;
  Sinker sinker = {optimiser->module,
                   arena,
                   rp_analyse_demand(optimiser),
                   rp_arena_map_new(arena),
                   rp_arena_map_new(arena),
                   .sites = rp_arena_list_new(arena)};
  rp_visit_top_level(optimiser->module, number_nodes, &sinker);
  rp_visit_top_level(optimiser->module, sink_lets, &sinker);
  optimiser->changes |= sinker.changed ? RP_OPT_SINK : 0;
}
