// The parser's entry point, its error recovery, and the helpers that all grammar rules use.
#include "stg/parse/parser.h"

#include <string.h>

#include "stg/util/byte_order_mark.h"

void rp_parser_fail(RpParser *parser, RpSourceLocation location, const char *format, ...) {
  if (!rp_parser_is_at(parser, RP_TOKEN_ERROR)) {
    va_list arguments;
    va_start(arguments, format);
    rp_diagnostics_add(parser->diagnostics, &parser->syntax->source, location, format, arguments);
    va_end(arguments);
  }
  longjmp(parser->recovery, 1);
}

// After a missing `;`, the next definition parses as further arguments, up to its `=`.
static const char *get_missing_semicolon_hint(const RpParser *parser) {
  if (!rp_parser_is_at(parser, RP_TOKEN_EQUALS) && !rp_parser_is_at(parser, RP_TOKEN_ARROW) &&
      !rp_parser_is_at(parser, RP_TOKEN_BIND) && !rp_parser_is_at(parser, RP_TOKEN_HAS_REP))
    return "";
  const RpToken *first = parser->token;
  while (first > parser->declaration && first[-1].location.line == first->location.line)
    first--;
  if (first == parser->declaration || first[-1].kind == RP_TOKEN_SEMICOLON ||
      first[-1].kind == RP_TOKEN_OPEN_BRACE)
    return "";
  return rp_arena_printf(parser->arena, "; is a `;` missing at the end of line %u?",
                         first[-1].location.line);
}

void rp_parser_fail_expected(RpParser *parser, const char *description) {
  rp_parser_fail(parser, parser->token->location, "expected %s, but found %s%s", description,
                 rp_describe_token(parser->arena, parser->token),
                 strstr(description, "`;`") ? get_missing_semicolon_hint(parser) : "");
}

static const char *describe_token_kind(RpParser *parser, RpTokenKind kind) {
  return rp_describe_token(parser->arena, &(RpToken){.kind = kind});
}

void rp_parser_expect(RpParser *parser, RpTokenKind kind) {
  if (!rp_parser_accept(parser, kind))
    rp_parser_fail_expected(parser, describe_token_kind(parser, kind));
}

bool rp_parser_is_at_word(const RpParser *parser, const char *text) {
  const RpToken *token = parser->token;
  return (token->kind == RP_TOKEN_VARIABLE || token->kind == RP_TOKEN_OPERATOR) &&
         !token->qualifier && strcmp(token->name->text, text) == 0;
}

bool rp_parser_accept_word(RpParser *parser, const char *text) {
  bool found = rp_parser_is_at_word(parser, text);
  parser->token += found;
  return found;
}

bool rp_parser_is_at_prefix_operator(const RpParser *parser) {
  const RpToken *token = parser->token;
  return token[0].kind == RP_TOKEN_OPEN_PAREN && token[1].kind == RP_TOKEN_OPERATOR &&
         token[2].kind == RP_TOKEN_CLOSE_PAREN;
}

bool rp_parser_continue_list(RpParser *parser, RpTokenKind separator, RpTokenKind close) {
  if (rp_parser_accept(parser, separator))
    return separator != RP_TOKEN_SEMICOLON || !rp_parser_accept(parser, close);
  if (!rp_parser_accept(parser, close))
    rp_parser_fail_expected(parser, rp_arena_printf(parser->arena, "%s or %s",
                                                    describe_token_kind(parser, separator),
                                                    describe_token_kind(parser, close)));
  return false;
}

void rp_parser_push_item(RpParser *parser, void *item) {
  g_ptr_array_add(parser->item_stack, item);
}

// Call before parsing each item of a list. `count` is the number of items already parsed.
void rp_parser_check_limit(RpParser *parser, size_t count, size_t limit, const char *description) {
  if (count >= limit)
    rp_parser_fail(parser, parser->token->location, "too many %s: the limit is %zu", description,
                   limit);
}

void *rp_parser_pop_items(RpParser *parser, unsigned list_start, uint32_t *count) {
  *count = parser->item_stack->len - list_start;
  if (!*count)
    return nullptr;
  void *items =
      rp_arena_copy(parser->arena, parser->item_stack->pdata + list_start, *count * sizeof(void *));
  g_ptr_array_set_size(parser->item_stack, (int)list_start);
  return items;
}

RpNode *rp_parser_make_node(RpParser *parser, RpNodeKind kind, RpSourceLocation location) {
  RpNode *node = RP_NEW(parser->arena, RpNode, 1);
  node->kind = kind;
  node->location = location;
  node->origin = parser->origin;
  return node;
}

RpNode *rp_parser_make_prelude_name(RpParser *parser, RpSourceLocation location, const char *text) {
  RpNode *node = rp_parser_make_node(parser, RP_NODE_NAME, location);
  node->reference =
      (RpReference){.qualifier = rp_intern_name(parser->arena, parser->syntax, RP_PRELUDE),
                    .name = rp_intern_name(parser->arena, parser->syntax, text),
                    .is_constructor = g_ascii_isupper(*text),
                    .is_sugar = true};
  return node;
}

static uint32_t parse_coordinate(RpParser *parser, const char *description) {
  if (!rp_parser_accept_word(parser, ":"))
    rp_parser_fail_expected(parser, "`:`");
  if (!rp_parser_is_at(parser, RP_TOKEN_INT) || parser->token->literal.word > INT32_MAX)
    rp_parser_fail_expected(parser, description);
  return (uint32_t)parser->token++->literal.word;
}

static const char *parse_quoted(RpParser *parser, const char *description) {
  if (!rp_parser_is_at(parser, RP_TOKEN_STRING))
    rp_parser_fail_expected(parser, description);
  return rp_intern_name(parser->arena, parser->syntax, parser->token++->literal.bytes->data)->text;
}

void rp_parser_set_origin(RpParser *parser, const RpPosition *origin) {
  if (origin != parser->origin)
    g_array_append_vals(parser->syntax->source.origins,
                        &(RpOriginChange){parser->token->location, origin}, 1);
  parser->origin = origin;
}

const RpPosition *rp_parse_origin(RpParser *parser) {
  const RpPosition *outer = parser->origin;
  while (rp_parser_accept(parser, RP_TOKEN_AT)) {
    RpPosition *origin = RP_NEW(parser->arena, RpPosition, 1);
    origin->file = parse_quoted(parser, "a file name in quotes");
    origin->line = parse_coordinate(parser, "a line number");
    origin->column = parse_coordinate(parser, "a column number");
    if (rp_parser_accept_word(parser, ":"))
      origin->function = parse_quoted(parser, "a function's name in quotes");
    rp_parser_set_origin(parser, origin);
  }
  return outer;
}

// Skips to the next declaration, which follows a `;` outside braces. The braces may be unbalanced,
// so it also stops at the start of a line that follows a `;` or an invalid token.
static void skip_to_next_declaration(RpParser *parser) {
  const RpToken *token = parser->declaration;
  for (int brace_depth = 0; token->kind != RP_TOKEN_END;) {
    RpTokenKind kind = token++->kind;
    brace_depth += (kind == RP_TOKEN_OPEN_BRACE) - (kind == RP_TOKEN_CLOSE_BRACE);
    bool starts_line = token->location.column == 1 && token->kind != RP_TOKEN_CLOSE_BRACE;
    if (token > parser->token &&
        ((kind == RP_TOKEN_SEMICOLON && (brace_depth <= 0 || starts_line)) ||
         (kind == RP_TOKEN_ERROR && starts_line)))
      break;
  }
  parser->token = token;
  rp_parser_set_origin(parser, nullptr);
  parser->depth = parser->max_depth = 0;
  g_ptr_array_set_size(parser->item_stack, 0);
}

static void parse_or_recover(RpParser *parser, bool is_first) {
  parser->declaration = parser->token;
  if (setjmp(parser->recovery))
    skip_to_next_declaration(parser);
  else
    rp_parse_declaration(parser, is_first);
}

RpSyntax *rp_syntax_new(RpArena *arena, RpSourceText source) {
  size_t mark_bytes = rp_measure_byte_order_mark(source.text, source.length);
  if (!source.length)
    source.text = "";
  source.text += mark_bytes;
  source.length -= mark_bytes;
  source.origins = rp_arena_array_new(arena, sizeof(RpOriginChange));
  RpSyntax *syntax = RP_NEW(arena, RpSyntax, 1);
  syntax->source = source;
  syntax->names = rp_arena_table_new(arena, g_str_hash, g_str_equal);
  syntax->imports = rp_arena_array_new(arena, sizeof(RpImportDeclaration));
  syntax->types = rp_arena_list_new(arena);
  syntax->foreigns = rp_arena_list_new(arena);
  syntax->definitions = rp_arena_list_new(arena);
  return syntax;
}

void rp_parser_init(RpParser *parser, RpArena *arena, RpDiagnostics *diagnostics, RpSyntax *syntax,
                    const RpToken *tokens) {
  *parser = (RpParser){.arena = arena,
                       .diagnostics = diagnostics,
                       .syntax = syntax,
                       .token = tokens,
                       .declaration = tokens,
                       .item_stack = rp_arena_list_new(arena),
                       .imported = rp_arena_map_new(arena)};
}

void rp_parse_declarations(RpParser *parser) {
  for (const RpToken *first = parser->token; !rp_parser_is_at(parser, RP_TOKEN_END);)
    parse_or_recover(parser, parser->token == first);
}

RpSyntax *rp_parse(RpArena *arena, RpDiagnostics *diagnostics, const char *path, const char *text,
                   size_t length) {
  size_t errors_before = rp_diagnostics_get_count(diagnostics);
  RpSyntax *syntax = rp_syntax_new(
      arena,
      (RpSourceText){.path = rp_arena_printf(arena, "%s", path), .text = text, .length = length});
  g_autofree RpToken *tokens = rp_lex(arena, diagnostics, syntax);
  RpParser parser;
  rp_parser_init(&parser, arena, diagnostics, syntax, tokens);
  rp_parse_declarations(&parser);
  rp_parser_finish_imports(&parser);
  return rp_diagnostics_get_count(diagnostics) == errors_before ? syntax : nullptr;
}

const char *rp_syntax_get_module_name(const RpSyntax *syntax) {
  return syntax->module.name ? syntax->module.name->text : "Main";
}

const RpImport *rp_syntax_get_imports(const RpSyntax *syntax, size_t *count) {
  *count = syntax->imports->len;
  return syntax->import_paths;
}
