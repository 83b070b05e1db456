// Names, literals, brackets, applications and operators.
#include <string.h>

#include "stg/parse/parser.h"

typedef enum Associativity { LEFT_ASSOCIATIVE, RIGHT_ASSOCIATIVE, NON_ASSOCIATIVE } Associativity;

typedef struct Fixity {
  const char *name;
  int precedence;
  Associativity associativity;
} Fixity;

static Fixity get_fixity(const char *name) {
  static const Fixity fixities[] = {
      {".", 9, RIGHT_ASSOCIATIVE},  {"**", 8, RIGHT_ASSOCIATIVE}, {"^", 8, RIGHT_ASSOCIATIVE},
      {"*", 7, LEFT_ASSOCIATIVE},   {"/", 7, LEFT_ASSOCIATIVE},   {"%", 7, LEFT_ASSOCIATIVE},
      {"+", 6, LEFT_ASSOCIATIVE},   {"-", 6, LEFT_ASSOCIATIVE},   {":", 5, RIGHT_ASSOCIATIVE},
      {"++", 5, RIGHT_ASSOCIATIVE}, {"==", 4, NON_ASSOCIATIVE},   {"/=", 4, NON_ASSOCIATIVE},
      {"<", 4, NON_ASSOCIATIVE},    {"<=", 4, NON_ASSOCIATIVE},   {">", 4, NON_ASSOCIATIVE},
      {">=", 4, NON_ASSOCIATIVE},   {"&&", 3, RIGHT_ASSOCIATIVE}, {"||", 2, RIGHT_ASSOCIATIVE},
      {"$", 0, RIGHT_ASSOCIATIVE}};
  size_t length = strlen(name);
  for (int hash_count = 0; hash_count < 2 && length > 1 && name[length - 1] == '#'; hash_count++)
    length--;
  for (size_t i = 0; i < G_N_ELEMENTS(fixities); i++)
    if (strncmp(fixities[i].name, name, length) == 0 && !fixities[i].name[length])
      return fixities[i];
  return (Fixity){name, 8, LEFT_ASSOCIATIVE};
}

static RpNode *make_name_node(RpParser *parser, const RpToken *token) {
  if (token->kind == RP_TOKEN_OPERATOR && strcmp(token->name->text, ":") == 0)
    return rp_parser_make_prelude_name(parser, token->location, "Cons");
  RpNode *node = rp_parser_make_node(parser, RP_NODE_NAME, token->location);
  node->reference = (RpReference){.qualifier = token->qualifier,
                                  .name = token->name,
                                  .is_constructor = token->kind == RP_TOKEN_CONSTRUCTOR};
  return node;
}

RpNode *rp_parse_name(RpParser *parser) {
  if (rp_parser_is_at_prefix_operator(parser)) {
    parser->token += 3;
    return make_name_node(parser, parser->token - 2);
  }
  if (parser->token->kind < RP_TOKEN_VARIABLE || parser->token->kind > RP_TOKEN_QUOTED)
    rp_parser_fail_expected(parser, "a name");
  return make_name_node(parser, parser->token++);
}

static RpNode *make_literal_node(RpParser *parser, RpSourceLocation location, RpAtom literal) {
  RpNode *node = rp_parser_make_node(parser, RP_NODE_LITERAL, location);
  node->literal = literal;
  return node;
}

static RpNode *make_apply_node(RpParser *parser, RpNode *head, RpNode **args, uint32_t count) {
  RpNode *node = rp_parser_make_node(parser, RP_NODE_APPLY, head->location);
  node->apply =
      (RpApply){head, {rp_arena_copy(parser->arena, args, count * sizeof(RpNode *)), count}};
  return node;
}

RpNode *rp_parser_make_box_constructor(RpParser *parser, const RpToken *token) {
  const char *name = token->kind == RP_TOKEN_INT    ? "I#"
                     : token->kind == RP_TOKEN_CHAR ? "C#"
                                                    : "D#";
  return rp_parser_make_prelude_name(parser, token->location, name);
}

static RpNode *parse_literal(RpParser *parser) {
  const RpToken *token = parser->token++;
  RpNode *args[2] = {make_literal_node(parser, token->location, token->literal)};
  if (token->kind == RP_TOKEN_UNBOXED)
    return args[0];
  if (token->kind != RP_TOKEN_STRING)
    return make_apply_node(parser, rp_parser_make_box_constructor(parser, token), args, 1);
  size_t length = token->literal.bytes->length;
  if (!length)
    return rp_parser_make_prelude_name(parser, token->location, "Nil");
  args[1] =
      make_literal_node(parser, token->location, (RpAtom){.kind = RP_ATOM_WORD, .word = length});
  return make_apply_node(
      parser, rp_parser_make_prelude_name(parser, token->location, "unpackString"), args, 2);
}

// Parses comma-separated expressions up to `close`. The opening bracket has been consumed.
static RpNodes parse_items(RpParser *parser, RpTokenKind close, size_t limit,
                           const char *description) {
  RpNodes items = {0};
  if (rp_parser_accept(parser, close))
    return items;
  unsigned list_start = parser->item_stack->len;
  do {
    rp_parser_check_limit(parser, parser->item_stack->len - list_start, limit, description);
    rp_parser_push_item(parser, rp_parse_expression(parser));
  } while (rp_parser_continue_list(parser, RP_TOKEN_COMMA, close));
  items.items = rp_parser_pop_items(parser, list_start, &items.count);
  return items;
}

static RpNode *parse_list(RpParser *parser) {
  RpNode *node = rp_parser_make_node(parser, RP_NODE_LIST, parser->token++->location);
  node->list.elements = parse_items(parser, RP_TOKEN_CLOSE_BRACKET, RP_MAX_ELEMENTS, "elements");
  return node->list.elements.count ? node
                                   : rp_parser_make_prelude_name(parser, node->location, "Nil");
}

static RpNode *parse_tuple(RpParser *parser) {
  RpNode *node = rp_parser_make_node(parser, RP_NODE_TUPLE, parser->token++->location);
  node->components = parse_items(parser, RP_TOKEN_CLOSE_TUPLE, RP_MAX_ARITY, "results");
  return node;
}

static RpNode *parse_parenthesised(RpParser *parser) {
  if (rp_parser_is_at_prefix_operator(parser))
    return rp_parse_name(parser);
  RpSourceLocation location = parser->token++->location;
  if (rp_parser_accept(parser, RP_TOKEN_CLOSE_PAREN))
    return make_literal_node(parser, location, (RpAtom){.kind = RP_ATOM_VOID});
  RpNode *inner = rp_parse_expression(parser);
  rp_parser_expect(parser, RP_TOKEN_CLOSE_PAREN);
  return inner;
}

// Returns NULL if the next token cannot start an argument.
static RpNode *parse_argument(RpParser *parser) {
  switch (parser->token->kind) {
  case RP_TOKEN_VARIABLE:
  case RP_TOKEN_CONSTRUCTOR:
  case RP_TOKEN_QUOTED:
    return rp_parse_name(parser);
  case RP_TOKEN_UNBOXED:
  case RP_TOKEN_INT:
  case RP_TOKEN_CHAR:
  case RP_TOKEN_DOUBLE:
  case RP_TOKEN_STRING:
    return parse_literal(parser);
  case RP_TOKEN_OPEN_PAREN:
    return parse_parenthesised(parser);
  case RP_TOKEN_OPEN_BRACKET:
    return parse_list(parser);
  case RP_TOKEN_OPEN_TUPLE:
    return parse_tuple(parser);
  default:
    return nullptr;
  }
}

static RpNode *parse_operand(RpParser *parser) {
  RpNode *block = rp_parse_block(parser);
  if (block)
    return block;
  RpNode *head = parse_argument(parser);
  if (!head)
    rp_parser_fail_expected(parser, "an expression");
  unsigned list_start = parser->item_stack->len;
  for (RpNode *argument; (argument = parse_argument(parser));)
    rp_parser_push_item(parser, argument);
  if (parser->item_stack->len == list_start)
    return head;
  RpNode *node = rp_parser_make_node(parser, RP_NODE_APPLY, head->location);
  node->apply.head = head;
  node->apply.args.items = rp_parser_pop_items(parser, list_start, &node->apply.args.count);
  return node;
}

// Precedence climbing. `left_operator` is the operator to the left of the operand, or NULL.
static RpNode *parse_operator_chain(RpParser *parser, const RpToken *left_operator) {
  Fixity outer = left_operator ? get_fixity(left_operator->name->text) : (Fixity){.precedence = -1};
  uint32_t outer_max_depth = parser->max_depth;
  parser->max_depth = parser->depth;
  RpNode *operands[2] = {parse_operand(parser)};
  while (rp_parser_is_at(parser, RP_TOKEN_OPERATOR)) {
    const RpToken *token = parser->token;
    Fixity inner = get_fixity(token->name->text);
    if (left_operator && inner.precedence == outer.precedence &&
        (inner.associativity != outer.associativity || inner.associativity == NON_ASSOCIATIVE))
      rp_parser_fail(parser, token->location, "`%s` cannot follow `%s` without parentheses",
                     token->name->text, left_operator->name->text);
    if (inner.precedence < outer.precedence + (inner.associativity == LEFT_ASSOCIATIVE))
      break;
    // Each operator nests the left operand one level deeper, although the parser does not recurse.
    parser->max_depth++;
    rp_parser_increase_depth(parser);
    parser->token++;
    operands[1] = parse_operator_chain(parser, token);
    parser->depth--;
    operands[0] = make_apply_node(parser, make_name_node(parser, token), operands, 2);
  }
  parser->max_depth = MAX(parser->max_depth, outer_max_depth);
  return operands[0];
}

RpNode *rp_parse_operators(RpParser *parser) {
  return parse_operator_chain(parser, nullptr);
}
