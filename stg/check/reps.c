// Checks the results of each expression against what its context expects. The expectation is passed
// down into branches, so that an error points at the offending branch.
#include "stg/check/reps.h"

#include <string.h>

static void check_node(RpChecker *checker, RpNode *node, RpExpectation expectation);

static const char *describe_expectation(RpChecker *checker, RpExpectation expectation) {
  RpArena *arena = checker->arena;
  const char *results = rp_describe_results(checker, expectation.results);
  switch (expectation.reason) {
  case RP_REASON_ARGUMENT:
    return rp_arena_printf(arena, "argument %u of `%s` must be %s", expectation.index + 1,
                           expectation.name, results);
  case RP_REASON_STATED:
    return rp_arena_printf(arena, "`%s` must return %s", expectation.name, results);
  case RP_REASON_BRANCH:
    return rp_arena_printf(arena, "another branch returns %s", results);
  case RP_REASON_BINDER:
    return rp_arena_printf(arena, "`%s` must be %s", expectation.name, results);
  case RP_REASON_VALUE:
    return expectation.name ? rp_arena_printf(arena, "`%s` must be one value", expectation.name)
                            : "an argument or component must be one value";
  case RP_REASON_CONSTANT:
    return rp_arena_printf(arena, "the constant `%s` must be ptr or a bytes literal",
                           expectation.name);
  case RP_REASON_PATTERN:
    return rp_arena_printf(arena, "the pattern takes %s", results);
  case RP_REASON_COMPONENT:
    return rp_arena_printf(arena, "result %u must be %s", expectation.index + 1, results);
  case RP_REASON_ELEMENT:
    return "an element of a list must be ptr";
  case RP_REASON_CALLEE:
    return "only a function takes arguments";
  case RP_REASON_CONDITION:
    return "a condition must be word or a Bool";
  }
  g_assert_not_reached();
}

static bool is_boxed_literal(const RpNode *node) {
  const RpNode *head = node->kind == RP_NODE_APPLY ? node->apply.head : nullptr;
  return head && head->kind == RP_NODE_NAME && head->reference.is_sugar &&
         node->apply.args.items[0]->location.column == head->location.column &&
         node->apply.args.items[0]->location.line == head->location.line;
}

static const char *get_mismatch_hint(const RpNode *node, const char *expected) {
  if (strlen(expected) != 1)
    return "";
  if (is_boxed_literal(node))
    return "; an unboxed literal ends in `#`";
  if (node->kind == RP_NODE_NAME && !node->reference.symbol->module &&
      node->reference.symbol->kind == RP_SYMBOL_VARIABLE && *expected != RP_REP_POINTER &&
      *rp_shape_get_results(node->shape) == RP_REP_POINTER)
    return "; a variable is ptr unless its binder or its value says otherwise";
  return "";
}

static void check_results(RpChecker *checker, const RpNode *node, RpExpectation expectation) {
  const char *results = rp_shape_get_results(node->shape);
  if (!results || !expectation.results || strcmp(results, expectation.results) == 0)
    return;
  rp_checker_report_error(
      checker, node->location, "%s, but this is %s%s", describe_expectation(checker, expectation),
      rp_describe_results(checker, results), get_mismatch_hint(node, expectation.results));
}

void rp_check_operand(RpChecker *checker, RpNode *node, RpRep rep, RpExpectation expectation) {
  if (!rep) {
    const char *results = rp_shape_get_results(node->shape);
    bool is_single = results && strlen(results) == 1;
    rep = is_single ? (RpRep)*results : rp_is_void(node) ? RP_REP_VOID : RP_REP_POINTER;
    expectation.reason = is_single ? RP_REASON_BRANCH : RP_REASON_VALUE;
  }
  node->passed_as = rep;
  expectation.results = rp_shape_get_results(rp_shape_from_rep(checker->shapes, rep));
  check_node(checker, node, expectation);
}

static RpExpectation get_binder_expectation(const RpBinder *binder, const RpNode *value) {
  const RpSymbol *symbol = binder->symbol;
  const char *results = rp_shape_get_results(value->shape);
  RpExpectationReason inferred =
      results && strlen(results) == 1 ? RP_REASON_BRANCH : RP_REASON_VALUE;
  return (RpExpectation){.results = rp_shape_get_results(symbol->value),
                         .reason = binder->rep ? RP_REASON_BINDER : inferred,
                         .name = symbol->name};
}

static RpExpectation get_definition_expectation(const RpDefinition *definition) {
  const RpSymbol *symbol = definition->binder->symbol;
  if (definition->stated_results)
    return (RpExpectation){definition->stated_results, RP_REASON_STATED, 0, symbol->name};
  if (symbol->params)
    return (RpExpectation){0};
  if (symbol->module)
    return (RpExpectation){rp_shape_get_results(symbol->value), RP_REASON_CONSTANT, 0,
                           symbol->name};
  return get_binder_expectation(definition->binder, definition->body);
}

static void check_definition(RpChecker *checker, const RpDefinition *definition) {
  check_node(checker, definition->body, get_definition_expectation(definition));
}

static void check_recursion(RpChecker *checker, const RpLet *let, RpComponent group) {
  for (uint32_t i = 0; group.recursive && i < group.count; i++) {
    const RpBinder *binder = let->definitions.items[group.nodes[i]]->binder;
    const char *results = rp_shape_get_results(binder->symbol->value);
    if (binder->rep == RP_REP_EVALUATED || (results && *results != RP_REP_POINTER))
      rp_checker_report_error(checker, binder->location,
                              "`%s` is evaluated eagerly, so it cannot depend on itself",
                              binder->symbol->name);
  }
}

static void check_let(RpChecker *checker, const RpLet *let) {
  for (uint32_t i = 0; i < let->definitions.count; i++)
    check_definition(checker, let->definitions.items[i]);
  for (uint32_t i = 0; i < let->groups.count; i++)
    check_recursion(checker, let, let->groups.items[i]);
}

static void check_join_point(RpChecker *checker, const RpDefinition *definition,
                             RpExpectation expectation) {
  const char *stated = definition->stated_results;
  if (stated && expectation.results && strcmp(stated, expectation.results) != 0)
    rp_checker_report_error(checker, definition->binder->location, "%s, but `%s` returns %s",
                            describe_expectation(checker, expectation),
                            definition->binder->symbol->name, rp_describe_results(checker, stated));
  check_node(checker, definition->body,
             stated ? get_definition_expectation(definition) : expectation);
}

static void check_tuple(RpChecker *checker, const RpNode *node, RpExpectation expectation) {
  RpNodes components = node->components;
  size_t count = 0;
  for (uint32_t i = 0; i < components.count; i++)
    count += !rp_is_void(components.items[i]);
  bool has_expected_count = expectation.results && strlen(expectation.results) == count;
  if (!has_expected_count)
    check_results(checker, node, expectation);
  for (uint32_t i = 0, index = 0; i < components.count; i++) {
    if (has_expected_count && !rp_is_void(components.items[i])) {
      rp_check_operand(checker, components.items[i], (RpRep)expectation.results[index],
                       (RpExpectation){.reason = RP_REASON_COMPONENT, .index = index});
      index++;
    } else {
      rp_check_operand(checker, components.items[i], 0, (RpExpectation){0});
    }
  }
}

static void check_list(RpChecker *checker, RpNode *node) {
  RpList *list = &node->list;
  list->cons = rp_look_up_sugar(checker, "Cons", "pp", node->location);
  list->nil = list->cons ? rp_look_up_sugar(checker, "Nil", "", node->location) : nullptr;
  for (uint32_t i = 0; i < list->elements.count; i++)
    rp_check_operand(checker, list->elements.items[i], RP_REP_POINTER,
                     (RpExpectation){.reason = RP_REASON_ELEMENT});
}

static void check_scrutinee(RpChecker *checker, const RpCase *match) {
  const RpBinder *binder = match->binder;
  if (!binder && match->arms.count && match->arms.items[0]->kind == RP_PATTERN_BINDER)
    binder = match->arms.items[0]->binders.items[0];
  RpExpectation expectation = {.results = rp_shape_get_results(match->matched),
                               .reason = RP_REASON_PATTERN};
  if (binder && binder->symbol->value == match->matched)
    expectation = get_binder_expectation(binder, match->scrutinee);
  check_node(checker, match->scrutinee, expectation);
  if (match->rejects_action)
    rp_check_discarded_result(checker, match->scrutinee);
}

static void check_condition(RpChecker *checker, RpIf *conditional) {
  RpNode *condition = conditional->condition;
  const char *results = rp_shape_get_results(condition->shape);
  bool is_word = results && strcmp(results, "w") == 0;
  rp_check_operand(checker, condition, is_word ? RP_REP_WORD : RP_REP_EVALUATED,
                   (RpExpectation){.reason = is_word ? RP_REASON_BRANCH : RP_REASON_CONDITION});
  if (is_word)
    return;
  conditional->true_constructor = rp_look_up_sugar(checker, "True", "", condition->location);
  if (conditional->true_constructor)
    conditional->false_constructor = rp_look_up_sugar(checker, "False", "", condition->location);
}

static void check_leaf(RpChecker *checker, RpNode *node, RpExpectation expectation) {
  check_results(checker, node, expectation);
  if (node->kind == RP_NODE_NAME)
    rp_check_call(checker, node, (RpNodes){0});
  else if (node->kind == RP_NODE_APPLY)
    rp_check_call(checker, node->apply.head, node->apply.args);
  else if (node->kind == RP_NODE_LAMBDA)
    check_definition(checker, node->lambda);
  else if (node->kind == RP_NODE_LIST)
    check_list(checker, node);
}

static void check_node(RpChecker *checker, RpNode *node, RpExpectation expectation) {
  if (!expectation.results)
    expectation =
        (RpExpectation){.results = rp_shape_get_results(node->shape), .reason = RP_REASON_BRANCH};
  switch (node->kind) {
  case RP_NODE_TUPLE:
    check_tuple(checker, node, expectation);
    break;
  case RP_NODE_LET:
    check_let(checker, &node->let);
    check_node(checker, node->let.body, expectation);
    break;
  case RP_NODE_JOIN:
    for (uint32_t i = 0; i < node->let.definitions.count; i++)
      check_join_point(checker, node->let.definitions.items[i], expectation);
    check_node(checker, node->let.body, expectation);
    break;
  case RP_NODE_CASE:
    check_scrutinee(checker, &node->match);
    rp_check_patterns(checker, &node->match);
    for (uint32_t i = 0; i < node->match.arms.count; i++)
      check_node(checker, node->match.arms.items[i]->body, expectation);
    break;
  case RP_NODE_IF:
    check_condition(checker, &node->conditional);
    check_node(checker, node->conditional.when_true, expectation);
    check_node(checker, node->conditional.when_false, expectation);
    break;
  default:
    check_leaf(checker, node, expectation);
  }
}

void rp_check_definitions(RpChecker *checker) {
  for (unsigned i = 0; i < checker->syntax->definitions->len; i++)
    check_definition(checker, checker->syntax->definitions->pdata[i]);
}
