// Definitions, and the expressions that start with a keyword.
#include "stg/parse/parser.h"

void rp_parser_increase_depth(RpParser *parser) {
  parser->depth++;
  parser->max_depth = MAX(parser->max_depth, parser->depth);
  if (parser->max_depth > RP_MAX_NESTING)
    rp_parser_fail(parser, parser->token->location, "expressions nest too deeply: the limit is %d",
                   RP_MAX_NESTING);
}

RpNode *rp_parse_expression(RpParser *parser) {
  rp_parser_increase_depth(parser);
  RpNode *node = rp_parse_operators(parser);
  parser->depth--;
  return node;
}

static RpDefinition *definition_new(RpParser *parser, RpBinder *binder) {
  RpDefinition *definition = RP_NEW(parser->arena, RpDefinition, 1);
  definition->binder = binder;
  definition->origin = parser->origin;
  definition->params = rp_parse_params(parser);
  return definition;
}

static void merge_lambda_parameters(RpDefinition *definition) {
  RpRep rep = definition->binder->rep;
  if (definition->params.count || definition->body->kind != RP_NODE_LAMBDA ||
      (rep && !rp_rep_is_pointer(rep)))
    return;
  RpBinder *binder = definition->binder;
  *definition = *definition->body->lambda;
  definition->binder = binder;
  binder->rep = 0;
}

RpDefinition *rp_parse_definition(RpParser *parser, bool is_join) {
  const RpPosition *outer = rp_parse_origin(parser);
  RpSourceLocation start = parser->token->location;
  bool once = rp_parser_accept(parser, RP_TOKEN_ONCE);
  RpDefinition *definition = definition_new(parser, rp_parse_binder(parser));
  definition->once = once;
  bool is_code = is_join || definition->params.count;
  if (is_code && (once || definition->binder->rep))
    rp_parser_fail(parser, start, "a %s takes no `once`, `!` or representation",
                   is_join ? "join point" : "function");
  if (is_code && rp_parser_accept(parser, RP_TOKEN_ARROW))
    definition->stated_results = rp_parse_results(parser);
  if (!rp_parser_accept(parser, RP_TOKEN_EQUALS))
    rp_parser_fail_expected(parser, "a parameter or `=`");
  definition->body = rp_parse_expression(parser);
  if (!is_join)
    merge_lambda_parameters(definition);
  rp_parser_set_origin(parser, outer);
  return definition;
}

static RpNode *parse_lambda(RpParser *parser) {
  RpNode *node = rp_parser_make_node(parser, RP_NODE_LAMBDA, parser->token++->location);
  node->lambda = definition_new(parser, rp_parser_make_wildcard(parser, node->location));
  if (!node->lambda->params.count)
    rp_parser_fail_expected(parser, "a parameter");
  if (!rp_parser_accept(parser, RP_TOKEN_ARROW))
    rp_parser_fail_expected(parser, "a parameter or `->`");
  node->lambda->body = rp_parse_expression(parser);
  return node;
}

// Parses a let or join up to its `in`.
static RpNode *parse_bindings(RpParser *parser) {
  bool is_join = rp_parser_is_at(parser, RP_TOKEN_JOIN);
  RpNode *node =
      rp_parser_make_node(parser, is_join ? RP_NODE_JOIN : RP_NODE_LET, parser->token++->location);
  unsigned list_start = parser->item_stack->len;
  bool in_braces = rp_parser_accept(parser, RP_TOKEN_OPEN_BRACE);
  if (in_braces && rp_parser_accept(parser, RP_TOKEN_CLOSE_BRACE))
    return node;
  do
    rp_parser_push_item(parser, rp_parse_definition(parser, is_join));
  while (in_braces && rp_parser_continue_list(parser, RP_TOKEN_SEMICOLON, RP_TOKEN_CLOSE_BRACE));
  node->let.definitions.items =
      rp_parser_pop_items(parser, list_start, &node->let.definitions.count);
  return node;
}

static RpNode *parse_let_body(RpParser *parser, RpNode *node) {
  rp_parser_expect(parser, RP_TOKEN_IN);
  node->let.body = rp_parse_expression(parser);
  return node;
}

static RpNode *parse_case(RpParser *parser) {
  RpNode *node = rp_parser_make_node(parser, RP_NODE_CASE, parser->token++->location);
  node->match.scrutinee = rp_parse_expression(parser);
  if (rp_parser_accept(parser, RP_TOKEN_AS))
    node->match.binder = rp_parse_binder(parser);
  rp_parser_expect(parser, RP_TOKEN_OF);
  rp_parser_expect(parser, RP_TOKEN_OPEN_BRACE);
  if (rp_parser_accept(parser, RP_TOKEN_CLOSE_BRACE))
    return node;
  unsigned list_start = parser->item_stack->len;
  do {
    RpCaseArm *arm = rp_parse_pattern(parser);
    rp_parser_expect(parser, RP_TOKEN_ARROW);
    arm->body = rp_parse_expression(parser);
    rp_parser_push_item(parser, arm);
  } while (rp_parser_continue_list(parser, RP_TOKEN_SEMICOLON, RP_TOKEN_CLOSE_BRACE));
  node->match.arms.items = rp_parser_pop_items(parser, list_start, &node->match.arms.count);
  return node;
}

static RpNode *parse_if(RpParser *parser) {
  RpNode *node = rp_parser_make_node(parser, RP_NODE_IF, parser->token++->location);
  node->conditional.condition = rp_parse_expression(parser);
  rp_parser_expect(parser, RP_TOKEN_THEN);
  node->conditional.when_true = rp_parse_expression(parser);
  rp_parser_expect(parser, RP_TOKEN_ELSE);
  node->conditional.when_false = rp_parse_expression(parser);
  return node;
}

static RpNode *make_statement_node(RpParser *parser, RpCaseArm *arm, RpNode *scrutinee) {
  RpNode *node = rp_parser_make_node(parser, RP_NODE_CASE, arm->location);
  node->match = (RpCase){.scrutinee = scrutinee,
                         .arms = {rp_arena_copy(parser->arena, &arm, sizeof(RpCaseArm *)), 1},
                         .is_statement = true};
  return node;
}

// Stores the statement in `*hole`. Returns the pointer that the next statement must be stored
// through, or NULL after the last statement.
static RpNode **parse_statement(RpParser *parser, RpNode **hole) {
  RpSourceLocation location = parser->token->location;
  RpNode **next_hole = nullptr;
  RpCaseArm *arm;
  if (rp_parser_is_at(parser, RP_TOKEN_LET)) {
    *hole = parse_bindings(parser);
    if (rp_parser_is_at(parser, RP_TOKEN_IN))
      parse_let_body(parser, *hole);
    else
      next_hole = &(*hole)->let.body;
  } else if ((arm = rp_parse_bound_pattern(parser))) {
    *hole = make_statement_node(parser, arm, rp_parse_expression(parser));
    next_hole = &arm->body;
  } else {
    *hole = rp_parse_operators(parser);
  }

  if (!rp_parser_continue_list(parser, RP_TOKEN_SEMICOLON, RP_TOKEN_CLOSE_BRACE)) {
    if (next_hole)
      rp_parser_fail(parser, location, "the last statement of a `do` must be an expression");
    return nullptr;
  }
  if (next_hole)
    return next_hole;
  arm = rp_parser_make_binder_arm(parser, rp_parser_make_wildcard(parser, location));
  *hole = make_statement_node(parser, arm, *hole);
  (*hole)->match.rejects_action = true;
  return &arm->body;
}

static RpNode *parse_do(RpParser *parser) {
  parser->token++;
  rp_parser_expect(parser, RP_TOKEN_OPEN_BRACE);
  uint32_t depth = parser->depth;
  RpNode *first = nullptr;
  for (RpNode **hole = &first; hole;) {
    rp_parser_increase_depth(parser);
    const RpPosition *outer = rp_parse_origin(parser);
    hole = parse_statement(parser, hole);
    rp_parser_set_origin(parser, outer);
  }
  parser->depth = depth;
  return first;
}

static RpNode *parse_with_origin(RpParser *parser) {
  const RpPosition *outer = rp_parse_origin(parser);
  RpNode *node = rp_parse_expression(parser);
  rp_parser_set_origin(parser, outer);
  return node;
}

RpNode *rp_parse_block(RpParser *parser) {
  switch (parser->token->kind) {
  case RP_TOKEN_LAMBDA:
    return parse_lambda(parser);
  case RP_TOKEN_LET:
  case RP_TOKEN_JOIN:
    return parse_let_body(parser, parse_bindings(parser));
  case RP_TOKEN_CASE:
    return parse_case(parser);
  case RP_TOKEN_IF:
    return parse_if(parser);
  case RP_TOKEN_DO:
    return parse_do(parser);
  case RP_TOKEN_AT:
    return parse_with_origin(parser);
  default:
    return nullptr;
  }
}
