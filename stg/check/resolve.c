// Scope analysis: resolves names, finds the dependencies among the bindings of each let, and checks
// that join points are used only in tail position.
#include "stg/check/checker.h"

typedef struct RpGroup {
  GArray *edges;   // of RpEdge; NULL once the definitions have been resolved
  uint32_t member; // index of the definition being resolved
} RpGroup;

typedef struct Resolver {
  RpChecker *checker;
  uint32_t *innermost; // by RpName index: 1-based position in RpChecker.locals, or 0
} Resolver;

// A region is the nearest enclosing expression that is not itself in tail position.
static void resolve_node(Resolver *resolver, RpNode *node, const RpNode *region);

static void resolve_non_tail(Resolver *resolver, RpNode *node) {
  resolve_node(resolver, node, node);
}

static void resolve_each(Resolver *resolver, RpNodes nodes) {
  for (uint32_t i = 0; i < nodes.count; i++)
    resolve_non_tail(resolver, nodes.items[i]);
}

static unsigned open_scope(const Resolver *resolver) {
  return resolver->checker->locals->len;
}

static void close_scope(Resolver *resolver, unsigned scope) {
  GArray *locals = resolver->checker->locals;
  for (unsigned i = locals->len; i-- > scope;) {
    const RpLocal *local = &g_array_index(locals, RpLocal, i);
    resolver->innermost[local->name->index] = local->shadowed_position;
  }
  g_array_set_size(locals, scope);
}

static void bind_local(Resolver *resolver, unsigned scope, const RpBinder *binder, RpLocal local) {
  if (!binder->name)
    return;
  local.name = binder->name;
  local.symbol = binder->symbol;
  local.shadowed_position = resolver->innermost[binder->name->index];
  if (local.shadowed_position > scope)
    rp_checker_report_error(resolver->checker, binder->location, "`%s` is bound twice here",
                            binder->name->text);
  g_array_append_val(resolver->checker->locals, local);
  resolver->innermost[binder->name->index] = resolver->checker->locals->len;
}

// A binder without an annotation gets the representation `default_rep`, which may be 0.
static void bind_variables(Resolver *resolver, RpBinders binders, RpRep default_rep) {
  unsigned scope = open_scope(resolver);
  for (uint32_t i = 0; i < binders.count; i++) {
    RpBinder *binder = binders.items[i];
    rp_make_variable_symbol(resolver->checker, binder, binder->rep ? binder->rep : default_rep);
    bind_local(resolver, scope, binder, (RpLocal){0});
  }
}

static RpSymbol *resolve_local(Resolver *resolver, uint32_t position, const RpNode *node,
                               const RpNode *region) {
  const RpLocal *local = &g_array_index(resolver->checker->locals, RpLocal, position - 1);
  if (local->group && local->group->edges) {
    RpEdge edge = {local->group->member, local->member};
    g_array_append_val(local->group->edges, edge);
  }
  if (local->symbol->kind != RP_SYMBOL_JOIN || local->region == region)
    return local->symbol;
  rp_checker_report_error(
      resolver->checker, node->location,
      "the join point `%s` can only be called in tail position, outside any function or "
      "thunk; a `let` has no such limit",
      local->name->text);
  return resolver->checker->unresolved;
}

static void resolve_name(Resolver *resolver, RpNode *node, const RpNode *region, bool in_pattern) {
  RpChecker *checker = resolver->checker;
  RpReference *reference = &node->reference;
  uint32_t position = reference->qualifier ? 0 : resolver->innermost[reference->name->index];
  reference->symbol = position ? resolve_local(resolver, position, node, region)
                               : rp_look_up_global(checker, reference, node->location);
  if ((in_pattern || reference->is_constructor) && reference->symbol != checker->unresolved &&
      reference->symbol->kind != RP_SYMBOL_CONSTRUCTOR) {
    rp_checker_report_error(checker, node->location, "`%s` is not a constructor",
                            reference->name->text);
    reference->symbol = checker->unresolved;
  }
}

// `region` is NULL unless `definition` is a join point.
static void resolve_definition(Resolver *resolver, const RpDefinition *definition,
                               const RpNode *region) {
  unsigned scope = open_scope(resolver);
  bind_variables(resolver, definition->params, RP_REP_POINTER);
  resolve_node(resolver, definition->body, region ? region : definition->body);
  close_scope(resolver, scope);
}

static RpComponents resolve_group(Resolver *resolver, RpGroup *group, RpDefinitions definitions,
                                  const RpNode *region) {
  g_autoptr(GArray) edges = group->edges = g_array_new(false, false, sizeof(RpEdge));
  for (group->member = 0; group->member < definitions.count; group->member++)
    resolve_definition(resolver, definitions.items[group->member], region);
  group->edges = nullptr;
  return rp_find_strong_components(resolver->checker->arena, definitions.count,
                                   (RpEdge *)(void *)edges->data, edges->len);
}

static void resolve_let(Resolver *resolver, RpNode *node, const RpNode *region) {
  RpDefinitions definitions = node->let.definitions;
  bool is_join = node->kind == RP_NODE_JOIN;
  unsigned scope = open_scope(resolver);
  RpGroup group = {0};
  for (uint32_t i = 0; i < definitions.count; i++) {
    rp_make_definition_symbol(resolver->checker, definitions.items[i], is_join);
    bind_local(resolver, scope, definitions.items[i]->binder,
               (RpLocal){.region = region, .group = &group, .member = i});
  }
  node->let.groups = resolve_group(resolver, &group, definitions, is_join ? region : nullptr);
  resolve_node(resolver, node->let.body, region);
  close_scope(resolver, scope);
}

static void resolve_arm(Resolver *resolver, RpCaseArm *arm, const RpNode *region) {
  if (arm->quoted) {
    const RpName *name = arm->quoted->name;
    bool is_constructor =
        !resolver->innermost[name->index] && rp_is_constructor_name(resolver->checker, name->text);
    arm->kind = is_constructor ? RP_PATTERN_CONSTRUCTOR : RP_PATTERN_BINDER;
    arm->binders = (RpBinders){&arm->quoted, !is_constructor};
  }
  if (arm->constructor && arm->kind != RP_PATTERN_BINDER)
    resolve_name(resolver, arm->constructor, nullptr, true);
  unsigned scope = open_scope(resolver);
  bind_variables(resolver, arm->binders, 0);
  resolve_node(resolver, arm->body, region);
  close_scope(resolver, scope);
}

static void resolve_case(Resolver *resolver, RpCase *match, const RpNode *region) {
  resolve_non_tail(resolver, match->scrutinee);
  unsigned scope = open_scope(resolver);
  bind_variables(resolver, (RpBinders){&match->binder, match->binder != nullptr}, 0);
  for (uint32_t i = 0; i < match->arms.count; i++)
    resolve_arm(resolver, match->arms.items[i], region);
  close_scope(resolver, scope);
}

static void resolve_node(Resolver *resolver, RpNode *node, const RpNode *region) {
  switch (node->kind) {
  case RP_NODE_NAME:
    resolve_name(resolver, node, region, false);
    break;
  case RP_NODE_LITERAL:
    break;
  case RP_NODE_APPLY:
    resolve_node(resolver, node->apply.head,
                 node->apply.head->kind == RP_NODE_NAME ? region : node->apply.head);
    resolve_each(resolver, node->apply.args);
    break;
  case RP_NODE_LAMBDA:
    rp_make_definition_symbol(resolver->checker, node->lambda, false)->name = "lambda";
    resolve_definition(resolver, node->lambda, nullptr);
    break;
  case RP_NODE_LIST:
    resolve_each(resolver, node->list.elements);
    break;
  case RP_NODE_TUPLE:
    resolve_each(resolver, node->components);
    break;
  case RP_NODE_LET:
  case RP_NODE_JOIN:
    resolve_let(resolver, node, region);
    break;
  case RP_NODE_CASE:
    resolve_case(resolver, &node->match, region);
    break;
  case RP_NODE_IF:
    resolve_non_tail(resolver, node->conditional.condition);
    resolve_node(resolver, node->conditional.when_true, region);
    resolve_node(resolver, node->conditional.when_false, region);
    break;
  }
}

void rp_resolve_definitions(RpChecker *checker) {
  const RpSyntax *syntax = checker->syntax;
  Resolver resolver = {checker, RP_NEW(checker->arena, uint32_t, g_hash_table_size(syntax->names))};
  for (unsigned i = 0; i < syntax->definitions->len; i++)
    resolve_definition(&resolver, syntax->definitions->pdata[i], nullptr);
}
