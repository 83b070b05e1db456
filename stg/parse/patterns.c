// Representations, binders and patterns.
#include "stg/parse/parser.h"

RpRep rp_parse_rep(RpParser *parser) {
  for (const char *rep = "pwafdv"; *rep; rep++)
    if (rp_parser_accept_word(parser, rp_get_rep_name((RpRep)*rep)))
      return (RpRep)*rep;
  rp_parser_fail_expected(parser, "a representation (ptr, word, addr, float, double or void)");
}

const char *rp_parser_pop_reps(RpParser *parser, unsigned list_start) {
  char *reps = RP_NEW(parser->arena, char, parser->item_stack->len - list_start + 1);
  for (unsigned i = list_start; i < parser->item_stack->len; i++)
    reps[i - list_start] = (char)GPOINTER_TO_INT(parser->item_stack->pdata[i]);
  g_ptr_array_set_size(parser->item_stack, (int)list_start);
  return reps;
}

const char *rp_parse_results(RpParser *parser) {
  unsigned list_start = parser->item_stack->len;
  bool is_tuple = rp_parser_accept(parser, RP_TOKEN_OPEN_TUPLE);
  if (is_tuple && rp_parser_accept(parser, RP_TOKEN_CLOSE_TUPLE))
    return "";
  do {
    rp_parser_check_limit(parser, parser->item_stack->len - list_start, RP_MAX_ARITY, "results");
    RpRep rep = rp_parse_rep(parser);
    if (rep != RP_REP_VOID)
      rp_parser_push_item(parser, GINT_TO_POINTER(rep));
  } while (is_tuple && rp_parser_continue_list(parser, RP_TOKEN_COMMA, RP_TOKEN_CLOSE_TUPLE));
  return rp_parser_pop_reps(parser, list_start);
}

RpBinder *rp_parser_make_wildcard(RpParser *parser, RpSourceLocation location) {
  RpBinder *binder = RP_NEW(parser->arena, RpBinder, 1);
  binder->location = location;
  return binder;
}

static bool is_at_void(const RpParser *parser) {
  return rp_parser_is_at(parser, RP_TOKEN_OPEN_PAREN) &&
         parser->token[1].kind == RP_TOKEN_CLOSE_PAREN;
}

static bool is_at_binder_name(const RpParser *parser) {
  return (rp_parser_is_at(parser, RP_TOKEN_VARIABLE) || rp_parser_is_at(parser, RP_TOKEN_QUOTED)) &&
         !parser->token->qualifier;
}

static bool is_at_binder(const RpParser *parser) {
  return is_at_binder_name(parser) || rp_parser_is_at(parser, RP_TOKEN_WILDCARD) ||
         rp_parser_is_at_word(parser, "!") || is_at_void(parser) ||
         rp_parser_is_at_prefix_operator(parser);
}

static const RpName *parse_binder_name(RpParser *parser) {
  if (rp_parser_accept(parser, RP_TOKEN_WILDCARD))
    return nullptr;
  if (!is_at_binder_name(parser) && !rp_parser_is_at_prefix_operator(parser))
    rp_parser_fail_expected(parser, "a variable");
  RpNode *name = rp_parse_name(parser);
  if (name->reference.is_sugar)
    rp_parser_fail(parser, name->location, "`:` always means the Prelude's `Cons`");
  return name->reference.name;
}

RpBinder *rp_parse_binder(RpParser *parser) {
  RpBinder *binder = rp_parser_make_wildcard(parser, parser->token->location);
  if (is_at_void(parser)) {
    parser->token += 2;
    binder->rep = RP_REP_VOID;
    return binder;
  }
  bool is_strict = rp_parser_accept_word(parser, "!");
  binder->name = parse_binder_name(parser);
  if (rp_parser_accept(parser, RP_TOKEN_HAS_REP))
    binder->rep = rp_parse_rep(parser);
  if (is_strict && binder->rep && binder->rep != RP_REP_POINTER)
    rp_parser_fail(parser, binder->location, "only a ptr can be marked `!`");
  if (is_strict)
    binder->rep = RP_REP_EVALUATED;
  return binder;
}

static RpBinders pop_binders(RpParser *parser, unsigned list_start) {
  RpBinders binders;
  binders.items = rp_parser_pop_items(parser, list_start, &binders.count);
  return binders;
}

static RpBinders parse_binders(RpParser *parser, size_t limit, const char *description) {
  unsigned list_start = parser->item_stack->len;
  while (is_at_binder(parser)) {
    rp_parser_check_limit(parser, parser->item_stack->len - list_start, limit, description);
    rp_parser_push_item(parser, rp_parse_binder(parser));
  }
  return pop_binders(parser, list_start);
}

RpBinders rp_parse_params(RpParser *parser) {
  return parse_binders(parser, RP_MAX_ARITY, "parameters");
}

static RpCaseArm *arm_new(RpParser *parser, RpPatternKind kind, RpSourceLocation location) {
  RpCaseArm *arm = RP_NEW(parser->arena, RpCaseArm, 1);
  arm->kind = kind;
  arm->location = location;
  return arm;
}

RpCaseArm *rp_parser_make_binder_arm(RpParser *parser, RpBinder *binder) {
  RpCaseArm *arm = arm_new(parser, RP_PATTERN_BINDER, binder->location);
  arm->binders = (RpBinders){rp_arena_copy(parser->arena, &binder, sizeof(RpBinder *)), 1};
  return arm;
}

static RpCaseArm *parse_tuple_pattern(RpParser *parser) {
  RpCaseArm *arm = arm_new(parser, RP_PATTERN_TUPLE, parser->token++->location);
  unsigned list_start = parser->item_stack->len;
  if (rp_parser_accept(parser, RP_TOKEN_CLOSE_TUPLE))
    return arm;
  do {
    rp_parser_check_limit(parser, parser->item_stack->len - list_start, RP_MAX_ARITY, "results");
    rp_parser_push_item(parser, rp_parse_binder(parser));
  } while (rp_parser_continue_list(parser, RP_TOKEN_COMMA, RP_TOKEN_CLOSE_TUPLE));
  arm->binders = pop_binders(parser, list_start);
  return arm;
}

static RpCaseArm *parse_literal_pattern(RpParser *parser) {
  const RpToken *token = parser->token;
  if (rp_get_rep(token->literal) == RP_REP_ADDRESS)
    rp_parser_fail(parser, token->location, "a literal pattern must be a number or a character");
  parser->token++;
  RpCaseArm *arm = arm_new(parser, RP_PATTERN_LITERAL, token->location);
  arm->literal = token->literal;
  arm->constructor =
      token->kind == RP_TOKEN_UNBOXED ? nullptr : rp_parser_make_box_constructor(parser, token);
  return arm;
}

static RpCaseArm *parse_constructor_pattern(RpParser *parser) {
  const RpToken *token = parser->token;
  RpCaseArm *arm = arm_new(parser, RP_PATTERN_CONSTRUCTOR, token->location);
  arm->constructor = rp_parse_name(parser);
  arm->binders = parse_binders(parser, RP_MAX_FIELDS, "fields");
  if (rp_parser_is_at(parser, RP_TOKEN_OPEN_PAREN) ||
      rp_parser_is_at(parser, RP_TOKEN_OPEN_BRACKET) ||
      (parser->token->kind >= RP_TOKEN_CONSTRUCTOR && parser->token->kind <= RP_TOKEN_STRING))
    rp_parser_fail(parser, parser->token->location,
                   "patterns do not nest: name the field, and match it in another `case`");
  if (token->kind == RP_TOKEN_QUOTED && !token->qualifier && !arm->binders.count) {
    arm->quoted = rp_parser_make_wildcard(parser, token->location);
    arm->quoted->name = token->name;
  }
  return arm;
}

static RpCaseArm *parse_nil_pattern(RpParser *parser) {
  RpCaseArm *arm = arm_new(parser, RP_PATTERN_CONSTRUCTOR, parser->token++->location);
  rp_parser_expect(parser, RP_TOKEN_CLOSE_BRACKET);
  arm->constructor = rp_parser_make_prelude_name(parser, arm->location, "Nil");
  return arm;
}

static RpCaseArm *parse_binder_or_cons_pattern(RpParser *parser) {
  RpBinder *first = rp_parse_binder(parser);
  if (!rp_parser_is_at_word(parser, ":"))
    return rp_parser_make_binder_arm(parser, first);
  RpCaseArm *arm = arm_new(parser, RP_PATTERN_CONSTRUCTOR, first->location);
  arm->constructor = rp_parser_make_prelude_name(parser, parser->token++->location, "Cons");
  unsigned list_start = parser->item_stack->len;
  rp_parser_push_item(parser, first);
  rp_parser_push_item(parser, rp_parse_binder(parser));
  arm->binders = pop_binders(parser, list_start);
  return arm;
}

static RpCaseArm *parse_bare_pattern(RpParser *parser) {
  const RpToken *token = parser->token;
  if (token->kind == RP_TOKEN_OPEN_TUPLE)
    return parse_tuple_pattern(parser);
  if (token->kind == RP_TOKEN_OPEN_BRACKET)
    return parse_nil_pattern(parser);
  if (token->kind >= RP_TOKEN_UNBOXED && token->kind <= RP_TOKEN_STRING)
    return parse_literal_pattern(parser);
  if (token->kind == RP_TOKEN_CONSTRUCTOR)
    return parse_constructor_pattern(parser);
  if (token->kind == RP_TOKEN_QUOTED) {
    parser->token++;
    bool is_binder = rp_parser_is_at(parser, RP_TOKEN_HAS_REP) || rp_parser_is_at_word(parser, ":");
    parser->token--;
    if (!is_binder)
      return parse_constructor_pattern(parser);
  }
  if (!is_at_binder(parser))
    rp_parser_fail_expected(parser, "a pattern");
  return parse_binder_or_cons_pattern(parser);
}

RpCaseArm *rp_parse_pattern(RpParser *parser) {
  bool in_parens = !is_at_binder(parser) && rp_parser_accept(parser, RP_TOKEN_OPEN_PAREN);
  RpCaseArm *arm = parse_bare_pattern(parser);
  if (in_parens)
    rp_parser_expect(parser, RP_TOKEN_CLOSE_PAREN);
  return arm;
}

// The lookahead stops at any `{`, so that no token is scanned for two statements.
static bool has_bind_arrow_ahead(const RpParser *parser) {
  for (const RpToken *token = parser->token;; token++) {
    switch (token->kind) {
    case RP_TOKEN_BIND:
      return true;
    case RP_TOKEN_OPEN_BRACE:
    case RP_TOKEN_CLOSE_BRACE:
    case RP_TOKEN_SEMICOLON:
    case RP_TOKEN_END:
      return false;
    default:
      if (token->kind < RP_TOKEN_WILDCARD)
        return false;
    }
  }
}

RpCaseArm *rp_parse_bound_pattern(RpParser *parser) {
  const RpToken *start = parser->token;
  RpCaseArm *arm = has_bind_arrow_ahead(parser) ? rp_parse_pattern(parser) : nullptr;
  if (arm && rp_parser_accept(parser, RP_TOKEN_BIND))
    return arm;
  // The `<-` may belong to the next statement, after a missing `;`.
  parser->token = start;
  return nullptr;
}
