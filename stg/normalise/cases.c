// Cases, statements and conditions: a BIND, then a SWITCH.
#include <string.h>

#include "stg/normalise/normaliser.h"

static void discard_results(RpNormaliser *normaliser, const RpNode *node, bool rejects_action) {
  RpExpr *bound = rp_normalise_subexpression(normaliser, node);
  RpExpr *bind =
      rp_append_expression(normaliser, RP_EXPR_BIND, rp_get_node_position(normaliser, node));
  bind->bound = bound;
  bind->discards = true;
  bind->rejects_action = rejects_action;
}

static void bind_tuple(RpNormaliser *normaliser, const RpNode *scrutinee, RpBinders binders) {
  RpExpr *bound = rp_normalise_subexpression(normaliser, scrutinee);
  RpExpr *bind =
      rp_append_expression(normaliser, RP_EXPR_BIND, rp_get_node_position(normaliser, scrutinee));
  bind->bound = bound;
  bind->vars = (RpVars){rp_vars_new(normaliser->module, binders.count).items, 0};
  for (uint32_t i = 0; i < binders.count; i++)
    if (!binders.items[i]->symbol->is_void)
      bind->vars.items[bind->vars.count++] = rp_make_binder_var(normaliser, binders.items[i]);
}

static const RpBinder *find_leading_binder(const RpCase *match) {
  const RpCaseArm *first = match->arms.count ? match->arms.items[0] : nullptr;
  return first && first->kind == RP_PATTERN_BINDER ? first->binders.items[0] : nullptr;
}

// Returns the representation that the scrutinee is evaluated to, or 0 if its results are discarded.
static RpRep get_scrutinee_rep(const RpCase *match) {
  if (!match->arms.count || (!match->matched && match->is_statement))
    return 0;
  const char *results =
      rp_shape_get_results(match->matched ? match->matched : match->scrutinee->shape);
  if (results && strlen(results) != 1)
    return match->matched ? RP_REP_VOID : 0;
  if (results && *results != RP_REP_POINTER)
    return (RpRep)*results;
  const RpBinder *binder = find_leading_binder(match);
  bool is_lazy = match->is_statement && binder && binder->rep != RP_REP_EVALUATED;
  return is_lazy ? RP_REP_POINTER : RP_REP_EVALUATED;
}

static RpAtom compute_scrutinee(RpNormaliser *normaliser, const RpCase *match) {
  const RpNode *node = match->scrutinee;
  const RpBinder *binder = match->binder ? match->binder : find_leading_binder(match);
  const char *name = binder ? binder->symbol->name : "_";
  RpRep rep = get_scrutinee_rep(match);
  if (!rep) {
    discard_results(normaliser, node, match->rejects_action);
    return (RpAtom){.kind = RP_ATOM_VOID};
  }
  if (rep != RP_REP_POINTER)
    return rp_atomise(normaliser, node, rep, name);
  // Running a variable or a constructor evaluates it anyway, so mark the result as evaluated.
  if (node->kind == RP_NODE_NAME || rp_is_construction(rp_get_call_site(node)))
    return rp_atomise(normaliser, node, RP_REP_EVALUATED, name);
  return rp_make_atom(rp_append_bind(normaliser, rp_normalise_subexpression(normaliser, node), name,
                                     rep, rp_get_node_position(normaliser, node)));
}

static RpExpr *append_switch(RpNormaliser *normaliser, RpAtom head, uint32_t capacity,
                             RpPosition position) {
  RpExpr *expr = rp_append_expression(normaliser, RP_EXPR_SWITCH, position);
  expr->head = head;
  expr->alternatives.items = RP_NEW(normaliser->module->arena, RpAlternative, capacity);
  return expr;
}

// Also points `normaliser->hole` at the alternative's body.
static RpAlternative *add_alternative(RpNormaliser *normaliser, RpExpr *expr,
                                      const RpConstructor *constructor, RpAtom literal) {
  RpAlternative *alternative = &expr->alternatives.items[expr->alternatives.count++];
  *alternative = (RpAlternative){.constructor = constructor, .literal = literal};
  if (constructor)
    alternative->fields = rp_make_vars(normaliser->module, "_", constructor->fields);
  normaliser->hole = &alternative->body;
  return alternative;
}

// Ends the current expression with `arm`, which is known to match `value`. `fields` are the
// variables for its constructor's fields.
static void normalise_arm(RpNormaliser *normaliser, const RpCaseArm *arm, RpAtom value,
                          RpVars fields) {
  if (arm->kind == RP_PATTERN_BINDER)
    arm->binders.items[0]->symbol->atom = value;
  for (uint32_t i = 0, next = 0; arm->kind == RP_PATTERN_CONSTRUCTOR && i < arm->binders.count;
       i++) {
    const RpBinder *binder = arm->binders.items[i];
    if (binder->symbol->is_void)
      continue;
    RpVar *field = fields.items[next++];
    field->name = binder->symbol->name;
    binder->symbol->atom = rp_make_atom(field);
    if (binder->rep == RP_REP_EVALUATED)
      binder->symbol->atom = rp_ensure_evaluated(
          normaliser, rp_make_atom(field),
          rp_make_source_position(normaliser, arm->constructor->origin, binder->location));
  }
  rp_normalise_tail(normaliser, arm->body);
}

static const RpConstructor *get_arm_constructor(const RpCaseArm *arm) {
  return arm->constructor->reference.symbol->constructor;
}

static void switch_on_constructors(RpNormaliser *normaliser, RpCaseArms arms, RpAtom value,
                                   RpPosition position) {
  RpExpr *expr = append_switch(normaliser, value, arms.count, position);
  uint32_t constructor_count = get_arm_constructor(arms.items[0])->type->constructor_count;
  g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
  for (uint32_t i = 0; i < arms.count && expr->alternatives.count < constructor_count; i++) {
    const RpCaseArm *arm = arms.items[i];
    if (arm->kind == RP_PATTERN_BINDER) {
      normaliser->hole = &expr->body;
      normalise_arm(normaliser, arm, value, (RpVars){0});
      return;
    }
    if (g_hash_table_add(seen, (void *)get_arm_constructor(arm)))
      normalise_arm(
          normaliser, arm, value,
          add_alternative(normaliser, expr, get_arm_constructor(arm), (RpAtom){0})->fields);
  }
}

// Returns equal keys for literals that match the same values, such as 0.0 and -0.0.
static void *get_literal_key(RpAtom literal) {
  return GSIZE_TO_POINTER(literal.kind != RP_ATOM_WORD && literal.real == 0 ? 0 : literal.word);
}

// For boxed literals, unboxes `value` and switches on its field. The first pattern that is not a
// literal becomes the default alternative.
static void switch_on_literals(RpNormaliser *normaliser, RpCaseArms arms, RpAtom value,
                               RpPosition position) {
  RpVars fields = {0};
  if (arms.items[0]->constructor) {
    RpExpr *unbox = append_switch(normaliser, value, 1, position);
    fields =
        add_alternative(normaliser, unbox, get_arm_constructor(arms.items[0]), (RpAtom){0})->fields;
  }
  RpExpr *expr = append_switch(normaliser, fields.count ? rp_make_atom(fields.items[0]) : value,
                               arms.count, position);
  g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
  for (uint32_t i = 0; i < arms.count; i++) {
    const RpCaseArm *arm = arms.items[i];
    if (arm->kind != RP_PATTERN_LITERAL) {
      normaliser->hole = &expr->body;
      normalise_arm(normaliser, arm, value, fields);
      return;
    }
    if (g_hash_table_add(seen, get_literal_key(arm->literal))) {
      add_alternative(normaliser, expr, nullptr, arm->literal);
      normalise_arm(normaliser, arm, value, fields);
    }
  }
}

void rp_normalise_case(RpNormaliser *normaliser, const RpNode *node) {
  const RpCase *match = &node->match;
  const RpCaseArm *first = match->arms.count ? match->arms.items[0] : nullptr;
  if (first && first->kind == RP_PATTERN_TUPLE) {
    bind_tuple(normaliser, match->scrutinee, first->binders);
    rp_normalise_tail(normaliser, first->body);
    return;
  }
  RpAtom value = compute_scrutinee(normaliser, match);
  if (match->binder)
    match->binder->symbol->atom = value;
  RpPosition position = rp_get_node_position(normaliser, node);
  if (!first)
    rp_append_expression(normaliser, RP_EXPR_FAIL, position)->message =
        "a case without alternatives got a value";
  else if (first->kind == RP_PATTERN_BINDER)
    normalise_arm(normaliser, first, value, (RpVars){0});
  else if (first->kind == RP_PATTERN_LITERAL)
    switch_on_literals(normaliser, match->arms, value, position);
  else
    switch_on_constructors(normaliser, match->arms, value, position);
}

void rp_normalise_if(RpNormaliser *normaliser, const RpNode *node) {
  const RpIf *conditional = &node->conditional;
  RpAtom condition =
      rp_atomise(normaliser, conditional->condition, conditional->condition->passed_as, "_");
  RpExpr *expr = append_switch(normaliser, condition, 2, rp_get_node_position(normaliser, node));
  add_alternative(normaliser, expr, conditional->false_constructor, (RpAtom){.kind = RP_ATOM_WORD});
  rp_normalise_tail(normaliser, conditional->when_false);
  if (conditional->true_constructor)
    add_alternative(normaliser, expr, conditional->true_constructor, (RpAtom){0});
  else
    normaliser->hole = &expr->body;
  rp_normalise_tail(normaliser, conditional->when_true);
}

void rp_normalise_tag_to_enum(RpNormaliser *normaliser, const RpNode *node) {
  RpNode *const *args = node->apply.args.items;
  const RpDataType *type = args[0]->reference.symbol->constructor->type;
  RpPosition position = rp_get_node_position(normaliser, node);
  RpAtom tag = rp_atomise(normaliser, args[1], RP_REP_WORD, "_");
  RpExpr *expr = append_switch(normaliser, tag, type->constructor_count, position);
  for (uint32_t i = 0; i < type->constructor_count; i++) {
    add_alternative(normaliser, expr, nullptr, (RpAtom){.kind = RP_ATOM_WORD, .word = i});
    RpAtom value = {.kind = RP_ATOM_NULLARY, .constructor = &type->constructors[i]};
    rp_append_return(normaliser, value, position);
  }
}
