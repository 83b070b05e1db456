// Infers the shape of each expression: Note [Inferring results].
#include <string.h>

#include "stg/check/checker.h"

static RpShape *infer_node(RpChecker *checker, RpNode *node);

static RpShape *get_pointer_shape(RpChecker *checker) {
  return rp_shape_from_rep(checker->shapes, RP_REP_POINTER);
}

static void infer_into(RpChecker *checker, RpNode *node, RpShape *shape) {
  rp_shape_add_flow(checker->shapes, infer_node(checker, node), shape);
}

static void infer_each(RpChecker *checker, RpNodes nodes) {
  for (uint32_t i = 0; i < nodes.count; i++)
    infer_node(checker, nodes.items[i]);
}

static void infer_definition(RpChecker *checker, const RpDefinition *definition) {
  const RpSymbol *symbol = definition->binder->symbol;
  infer_into(checker, definition->body, symbol->params ? symbol->results : symbol->value);
}

static RpShape *infer_name(RpChecker *checker, const RpReference *reference) {
  return reference->is_constructor || reference->is_sugar ? get_pointer_shape(checker)
                                                          : reference->symbol->value;
}

static RpShape *infer_apply(RpChecker *checker, const RpApply *apply) {
  RpShape *head = infer_node(checker, apply->head);
  infer_each(checker, apply->args);
  if (apply->head->kind == RP_NODE_NAME && apply->head->reference.symbol == checker->unresolved)
    return head;
  const RpSymbol *callee = rp_get_known_callee(apply->head);
  if (!callee || callee->kind == RP_SYMBOL_JOIN)
    return nullptr;
  size_t arity = strlen(callee->params);
  if (apply->args.count == arity)
    return callee->results;
  return apply->args.count < arity ? get_pointer_shape(checker) : nullptr;
}

static RpShape *infer_tuple(RpChecker *checker, RpNodes components) {
  RpShape **component_shapes = RP_NEW(checker->arena, RpShape *, components.count);
  for (uint32_t i = 0; i < components.count; i++) {
    component_shapes[i] =
        rp_shape_from_rep(checker->shapes, rp_is_void(components.items[i]) ? RP_REP_VOID : 0);
    infer_into(checker, components.items[i], component_shapes[i]);
  }
  return rp_shape_concatenate(checker->shapes, component_shapes, components.count);
}

static RpShape *infer_let(RpChecker *checker, const RpLet *let) {
  for (uint32_t i = 0; i < let->definitions.count; i++)
    infer_definition(checker, let->definitions.items[i]);
  return infer_node(checker, let->body);
}

// A jump has no shape of its own. The results of each join point flow to the enclosing `join`
// expression.
static RpShape *infer_join(RpChecker *checker, const RpLet *join) {
  RpShape *shape = rp_shape_new_unknown(checker->shapes);
  for (uint32_t i = 0; i < join->definitions.count; i++)
    rp_shape_add_flow(checker->shapes, join->definitions.items[i]->binder->symbol->results, shape);
  rp_shape_add_flow(checker->shapes, infer_let(checker, join), shape);
  return shape;
}

static RpShape *infer_tuple_pattern(RpChecker *checker, RpBinders binders) {
  RpShape **component_shapes = RP_NEW(checker->arena, RpShape *, binders.count);
  for (uint32_t i = 0; i < binders.count; i++)
    component_shapes[i] = binders.items[i]->symbol->value;
  return rp_shape_concatenate(checker->shapes, component_shapes, binders.count);
}

// Returns the scrutinee's shape according to the first pattern that constrains it, or NULL.
static RpShape *infer_matched_shape(RpChecker *checker, const RpCase *match) {
  const RpBinder *named_binder = match->binder && match->binder->name ? match->binder : nullptr;
  if (match->binder && match->binder->rep)
    return match->binder->symbol->value;
  for (uint32_t i = 0; i < match->arms.count; i++) {
    const RpCaseArm *arm = match->arms.items[i];
    if (arm->kind == RP_PATTERN_TUPLE)
      return infer_tuple_pattern(checker, arm->binders);
    if (arm->kind != RP_PATTERN_BINDER)
      return arm->constructor ? get_pointer_shape(checker)
                              : rp_shape_from_rep(checker->shapes, rp_get_rep(arm->literal));
    const RpBinder *binder = arm->binders.items[0];
    if (binder->rep)
      return binder->symbol->value;
    if (binder->name && !named_binder)
      named_binder = binder;
  }
  return named_binder ? named_binder->symbol->value : nullptr;
}

static void infer_fields(RpChecker *checker, const RpCaseArm *arm) {
  const RpSymbol *constructor = arm->constructor->reference.symbol;
  const char *field = constructor->params ? constructor->params : "";
  for (uint32_t i = 0; i < arm->binders.count; i++) {
    const RpSymbol *binder = arm->binders.items[i]->symbol;
    if (!binder->is_void)
      rp_shape_add_flow(checker->shapes,
                        *field ? rp_shape_from_rep(checker->shapes, (RpRep)*field++)
                               : rp_shape_get_unresolved(checker->shapes),
                        binder->value);
  }
}

static RpShape *infer_case(RpChecker *checker, RpCase *match) {
  RpShape *scrutinee = infer_node(checker, match->scrutinee);
  match->matched = infer_matched_shape(checker, match);
  if (match->matched)
    rp_shape_add_flow(checker->shapes, scrutinee, match->matched);
  if (match->binder)
    rp_shape_add_flow(checker->shapes, match->matched, match->binder->symbol->value);

  RpShape *shape = match->arms.count > 1 ? rp_shape_new_unknown(checker->shapes) : nullptr;
  for (uint32_t i = 0; i < match->arms.count; i++) {
    const RpCaseArm *arm = match->arms.items[i];
    if (arm->kind == RP_PATTERN_BINDER)
      rp_shape_add_flow(checker->shapes, match->matched, arm->binders.items[0]->symbol->value);
    else if (arm->kind == RP_PATTERN_CONSTRUCTOR)
      infer_fields(checker, arm);
    if (match->arms.count == 1)
      return infer_node(checker, arm->body);
    infer_into(checker, arm->body, shape);
  }
  return shape;
}

static RpShape *infer_if(RpChecker *checker, const RpIf *conditional) {
  RpShape *shape = rp_shape_new_unknown(checker->shapes);
  infer_node(checker, conditional->condition);
  infer_into(checker, conditional->when_true, shape);
  infer_into(checker, conditional->when_false, shape);
  return shape;
}

static RpShape *compute_shape(RpChecker *checker, RpNode *node) {
  switch (node->kind) {
  case RP_NODE_NAME:
    return infer_name(checker, &node->reference);
  case RP_NODE_LITERAL:
    return rp_shape_from_rep(checker->shapes, rp_get_rep(node->literal));
  case RP_NODE_APPLY:
    return infer_apply(checker, &node->apply);
  case RP_NODE_LAMBDA:
    infer_definition(checker, node->lambda);
    return get_pointer_shape(checker);
  case RP_NODE_LIST:
    infer_each(checker, node->list.elements);
    return get_pointer_shape(checker);
  case RP_NODE_TUPLE:
    return infer_tuple(checker, node->components);
  case RP_NODE_LET:
    return infer_let(checker, &node->let);
  case RP_NODE_JOIN:
    return infer_join(checker, &node->let);
  case RP_NODE_CASE:
    return infer_case(checker, &node->match);
  case RP_NODE_IF:
    return infer_if(checker, &node->conditional);
  }
  g_assert_not_reached();
}

static RpShape *infer_node(RpChecker *checker, RpNode *node) {
  return node->shape = compute_shape(checker, node);
}

void rp_infer_definitions(RpChecker *checker) {
  for (unsigned i = 0; i < checker->syntax->definitions->len; i++)
    infer_definition(checker, checker->syntax->definitions->pdata[i]);
  rp_shapes_finalise(checker->shapes);
}
