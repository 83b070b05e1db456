// Contification by dominators (Fluet and Weeks, 2001): a function that always returns to one
// continuation becomes a join point, and its calls become jumps.
//
// The nodes of the graph are the functions and the continuations: the caller of a thunk, the frame
// of a control primop, the code after a call, or a join point that directly receives a call's
// results. An edge means that a function returns wherever another node returns. The root has an
// edge to every continuation and every escaping function. So a function whose immediate dominator
// is not the root returns to its *owner*, the ancestor just below the root.
#include "stg/optimise/analysis/usage.h"
#include "stg/util/dominators.h"

typedef struct Node {
  RpBinding *function;
  RpExpr *let;       // that defines the function; NULL at the top level
  uint32_t let_from; // the range of the nodes inside that let
  uint32_t let_to;
  RpExpr **start;  // the code that returns to this node
  RpExpr *bind;    // for the code after a call
  RpBinding *join; // receives the results; NULL if they are returned
  bool has_calls;  // the next three fields come from the binds of those calls
  bool discards;
  bool rejects_action;
  RpPosition position;
  uint32_t owner;             // the ancestor just below the root
  GPtrArray *moved_functions; // the functions that move to `start`
} Node;

typedef struct Contifier {
  RpModule *module;
  RpUsage *usage;
  GArray *nodes;
  GArray *edges;
  GHashTable *node_of;   // functions and join points
  GHashTable *member_of; // the functions that have become join points
  GPtrArray *calls;
  uint32_t current; // what a tail call returns to
} Contifier;

static Node *get_node(const Contifier *contifier, uint32_t index) {
  return &g_array_index(contifier->nodes, Node, index);
}

static uint32_t get_index(const Contifier *contifier, const RpBinding *binding) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(contifier->node_of, binding));
}

// ---- The graph

static void add_edge(Contifier *contifier, uint32_t from, uint32_t to) {
  RpEdge edge = {from, to};
  g_array_append_val(contifier->edges, edge);
}

static uint32_t add_node(Contifier *contifier, Node node, RpBinding *binding, bool rooted) {
  uint32_t index = contifier->nodes->len;
  g_array_append_val(contifier->nodes, node);
  if (binding)
    g_hash_table_insert(contifier->node_of, binding, GUINT_TO_POINTER(index));
  if (rooted)
    add_edge(contifier, 0, index);
  return index;
}

static void scan_expr(RpExpr **slot, void *context);

static void scan_under(Contifier *contifier, uint32_t node, RpExpr **slot) {
  uint32_t outer = contifier->current;
  contifier->current = node;
  scan_expr(slot, contifier);
  contifier->current = outer;
}

static void scan_closures(Contifier *contifier, RpBindings group, RpExpr *let) {
  uint32_t first = contifier->nodes->len;
  RP_FOR_EACH(binding, group) {
    bool is_function = binding->kind == RP_BINDING_FUNCTION;
    Node node = {is_function ? binding : nullptr, let, first, .start = &binding->body};
    add_node(contifier, node, binding, !is_function || rp_escapes(contifier->usage, binding));
  }
  for (uint32_t i = 0; i < group.count; i++)
    if (group.items[i]->body)
      scan_under(contifier, first + i, &group.items[i]->body);
  if (let)
    scan_expr(&let->body, contifier);
  for (uint32_t i = 0; i < group.count; i++)
    get_node(contifier, first + i)->let_to = let ? contifier->nodes->len : UINT32_MAX;
}

// The join point to which `bind` passes its results unchanged, or NULL.
static RpBinding *get_forwarding_target(const RpExpr *bind) {
  const RpExpr *jump = bind->body;
  if (jump->kind != RP_EXPR_JUMP || jump->args.count != bind->vars.count)
    return nullptr;
  RpBinding *join = jump->head.var->binding;
  for (uint32_t i = 0; i < jump->args.count; i++)
    if (rp_get_var(jump->args.items[i]) != bind->vars.items[i] ||
        join->params.items[i]->rep != bind->vars.items[i]->rep)
      return nullptr;
  return join;
}

// Calls share a node only if they check their results alike.
static bool has_same_checks(const Node *node, const RpExpr *bind) {
  return !node->has_calls ||
         (node->rejects_action == bind->rejects_action &&
          (!bind->rejects_action || (node->position.line == bind->position.line &&
                                     node->position.column == bind->position.column)));
}

static uint32_t find_continuation(Contifier *contifier, RpExpr **slot) {
  RpExpr *bind = *slot;
  uint32_t index = get_index(contifier, get_forwarding_target(bind));
  if (!index || !has_same_checks(get_node(contifier, index), bind))
    index = add_node(contifier, (Node){.start = slot, .bind = bind}, nullptr, true);
  Node *node = get_node(contifier, index);
  node->has_calls = true;
  node->discards |= bind->discards;
  node->rejects_action = bind->rejects_action;
  node->position = bind->position;
  return index;
}

static void scan_expr(RpExpr **slot, void *context) {
  Contifier *contifier = context;
  RpExpr *expr = *slot;
  if (expr->kind == RP_EXPR_LET) {
    scan_closures(contifier, expr->bindings, expr);
  } else if (expr->kind == RP_EXPR_CONTROL) {
    scan_under(contifier, add_node(contifier, (Node){.start = &expr->body}, nullptr, true),
               &expr->body);
  } else if (expr->kind == RP_EXPR_CALL && rp_is_exact_call(expr)) {
    add_edge(contifier, contifier->current, get_index(contifier, expr->head.var->binding));
    g_ptr_array_add(contifier->calls, expr);
  } else if (expr->kind == RP_EXPR_BIND && expr->bound->kind == RP_EXPR_CALL) {
    scan_under(contifier, find_continuation(contifier, slot), &expr->bound);
    scan_expr(&expr->body, contifier);
  } else {
    if (expr->kind == RP_EXPR_JOIN && !expr->recursive) {
      RpBinding *join = expr->bindings.items[0];
      add_node(contifier, (Node){.start = &expr->body, .join = join}, join, true);
    }
    rp_visit_children(expr, scan_expr, context);
  }
}

static uint32_t find_owner(Contifier *contifier, const uint32_t *dominator, uint32_t index) {
  uint32_t owner = index;
  while (dominator[owner] != 0 && !get_node(contifier, owner)->owner)
    owner = dominator[owner];
  if (get_node(contifier, owner)->owner)
    owner = get_node(contifier, owner)->owner;
  for (; index && !get_node(contifier, index)->owner; index = dominator[index])
    get_node(contifier, index)->owner = owner;
  return owner;
}

// ---- Moving functions

// Makes the code after a call a join point, around the call.
static void outline_continuation(RpModule *module, Node *node) {
  RpExpr *call = node->bind->bound;
  // Other nodes point into the bind, so it remains, empty, as the start of the join point's body.
  node->join = rp_make_join(module, "then", node->bind->position, node->bind->vars, node->bind);
  node->bind->bound = rp_make_return(module, node->bind->position, (RpAtoms){0});
  node->bind->vars.count = 0;
  *node->start = rp_make_scope(module, RP_EXPR_JOIN, node->join, call);
  node->start = &(*node->start)->body;
}

// A jump in the body bypasses the bind that is added here, since its target has the same owner.
static void turn_into_join(RpModule *module, RpBinding *function, const Node *owner) {
  function->kind = RP_BINDING_JOIN;
  function->var->module = nullptr;
  if (!owner->join)
    return;
  function->body = rp_forward_results(module, function->body, owner->join);
  function->body->position = owner->rejects_action ? owner->position : owner->join->position;
  function->body->discards = owner->discards;
  function->body->rejects_action = owner->rejects_action;
}

// The join points that have moved to one slot. They share a scope until their jumps are known.
typedef struct Group {
  GArray *edges;    // NULL except while their bodies are being walked
  uint32_t current; // the member whose body is being walked
} Group;

typedef struct Member {
  Group *group;
  uint32_t index;
} Member;

static void define_joins(Contifier *contifier, RpExpr **slot, const GPtrArray *joins) {
  RpModule *module = contifier->module;
  Group *group = RP_NEW(module->arena, Group, 1);
  for (guint i = 0; i < joins->len; i++)
    g_hash_table_insert(contifier->member_of, joins->pdata[i],
                        rp_arena_copy(module->arena, &(Member){group, i}, sizeof(Member)));
  *slot = rp_make_scope(module, RP_EXPR_JOIN, joins->pdata[0], *slot);
  (*slot)->bindings = (RpBindings){(RpBinding **)joins->pdata, joins->len};
}

// Replaces a scope with one for each of its strongly connected components.
static void split_scope(RpModule *module, RpExpr **slot, const GArray *edges) {
  RpBindings joins = (*slot)->bindings;
  RpComponents components =
      rp_find_strong_components(module->arena, joins.count, (RpEdge *)edges->data, edges->len);
  *slot = (*slot)->body;
  for (uint32_t i = components.count; i-- > 0;) {
    RpComponent component = components.items[i];
    *slot = rp_make_scope(module, RP_EXPR_JOIN, joins.items[component.nodes[0]], *slot);
    (*slot)->recursive = component.recursive;
    (*slot)->bindings =
        (RpBindings){RP_NEW(module->arena, RpBinding *, component.count), component.count};
    for (uint32_t j = 0; j < component.count; j++)
      (*slot)->bindings.items[j] = joins.items[component.nodes[j]];
  }
}

// One walk serves all groups, however deeply they nest.
static void split_groups(RpExpr **slot, void *context) {
  const Contifier *contifier = context;
  RpExpr *expr = *slot;
  const Member *target = expr->kind == RP_EXPR_JUMP
                             ? g_hash_table_lookup(contifier->member_of, rp_get_target(expr))
                             : nullptr;
  if (target && target->group->edges)
    g_array_append_vals(target->group->edges, &(RpEdge){target->group->current, target->index}, 1);
  const Member *first = expr->kind == RP_EXPR_JOIN
                            ? g_hash_table_lookup(contifier->member_of, expr->bindings.items[0])
                            : nullptr;
  if (!first) {
    rp_visit_children(expr, split_groups, context);
    return;
  }
  Group *group = first->group;
  g_autoptr(GArray) edges = group->edges = g_array_new(false, false, sizeof(RpEdge));
  for (group->current = 0; group->current < expr->bindings.count; group->current++)
    split_groups(&expr->bindings.items[group->current]->body, context);
  group->edges = nullptr;
  split_groups(&expr->body, context);
  split_scope(contifier->module, slot, edges);
}

// Removes the bindings that have become join points from the list, and returns the new count.
static uint32_t remove_joins(RpBindings bindings) {
  uint32_t kept = 0;
  RP_FOR_EACH(binding, bindings) {
    if (binding->kind != RP_BINDING_JOIN)
      bindings.items[kept++] = binding;
  }
  return kept;
}

static void remove_empty_lets(RpExpr **slot, void *context) {
  while ((*slot)->kind == RP_EXPR_LET &&
         !((*slot)->bindings.count = remove_joins((*slot)->bindings)))
    *slot = (*slot)->body;
  rp_visit_children(*slot, remove_empty_lets, context);
}

// A function moves to the start of its owner if the owner is in its scope. Otherwise the function
// is inside its owner, and stays: `unmoved` lists it under the first node of its let.
static void assign_function(Contifier *contifier, uint32_t index, uint32_t owner,
                            GPtrArray **unmoved) {
  const Node *node = get_node(contifier, index);
  bool moves = owner >= node->let_from && owner < node->let_to;
  GPtrArray **list =
      moves ? &get_node(contifier, owner)->moved_functions : &unmoved[node->let_from];
  rp_arena_append(contifier->module->arena, list, node->function);
}

static bool move_functions(Contifier *contifier, const uint32_t *dominator) {
  RpModule *module = contifier->module;
  uint32_t count = contifier->nodes->len;
  GPtrArray **unmoved = RP_NEW(module->arena, GPtrArray *, count);
  bool changed = false;
  for (uint32_t i = 1; i < count; i++) {
    if (dominator[i] == 0)
      continue;
    assign_function(contifier, i, find_owner(contifier, dominator, i), unmoved);
    changed = true;
  }
  // Later nodes are nested more deeply, so the reverse order keeps the slots of earlier nodes
  // valid.
  for (uint32_t i = count; i-- > 1;)
    if (get_node(contifier, i)->bind && get_node(contifier, i)->moved_functions)
      outline_continuation(module, get_node(contifier, i));
  for (uint32_t i = 1; i < count; i++) {
    const Node *node = get_node(contifier, i);
    if (node->owner && node->owner != i)
      turn_into_join(module, node->function, get_node(contifier, node->owner));
  }
  for (guint i = 0; i < contifier->calls->len; i++) {
    RpExpr *call = contifier->calls->pdata[i];
    if (call->head.var->binding->kind == RP_BINDING_JOIN)
      call->kind = RP_EXPR_JUMP;
  }
  for (uint32_t i = count; i-- > 1;) {
    const Node *node = get_node(contifier, i);
    if (node->moved_functions)
      define_joins(contifier, node->start, node->moved_functions);
    if (unmoved[i])
      define_joins(contifier, &node->let->body, unmoved[i]);
  }
  return changed;
}

void rp_contify(RpOptimiser *optimiser) {
  RpModule *module = optimiser->module;
  RpArena *arena = optimiser->scratch;
  g_autofree RpUsage *usage = rp_count_usage(optimiser);
  Contifier contifier = {module,
                         usage,
                         rp_arena_array_new(arena, sizeof(Node)),
                         rp_arena_array_new(arena, sizeof(RpEdge)),
                         rp_arena_map_new(arena),
                         rp_arena_map_new(arena),
                         rp_arena_list_new(arena),
                         0};
  add_node(&contifier, (Node){0}, nullptr, false); // the root
  scan_closures(&contifier, rp_get_top_level(module), nullptr);
  // Dead code has been removed, so every node is reachable.
  if (!move_functions(&contifier,
                      rp_compute_dominators(arena, contifier.nodes->len,
                                            (RpEdge *)contifier.edges->data, contifier.edges->len)))
    return;
  g_ptr_array_set_size(module->bindings, (gint)remove_joins(rp_get_top_level(module)));
  rp_visit_top_level(module, remove_empty_lets, nullptr);
  rp_visit_top_level(module, split_groups, &contifier);
  optimiser->changes |= RP_OPT_CONTIFY;
}
