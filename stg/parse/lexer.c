#include "stg/parse/lexer.h"

#include <string.h>

#include "stg/ir/format.h"

const RpName *rp_intern_name(RpArena *arena, RpSyntax *syntax, const char *text) {
  RpName *name = g_hash_table_lookup(syntax->names, text);
  if (!name) {
    size_t size_bytes = strlen(text) + 1;
    name = rp_arena_allocate(arena, sizeof(RpName) + size_bytes);
    name->index = g_hash_table_size(syntax->names);
    memcpy(name->text, text, size_bytes);
    g_hash_table_insert(syntax->names, name->text, name);
  }
  return name;
}

// Reserved words are interned first, so the `index` of each equals its RpTokenKind.
static void intern_reserved(RpLexer *lexer) {
  for (const char *const *word = rp_keywords; *word; word++)
    rp_intern_name(lexer->arena, lexer->syntax, *word);
  for (const char *const *word = rp_reserved_operators; *word; word++)
    rp_intern_name(lexer->arena, lexer->syntax, *word);
}

static RpTokenKind classify_name(const RpName *name, RpTokenKind default_kind) {
  return name->index <= RP_TOKEN_HAS_REP ? (RpTokenKind)name->index : default_kind;
}

static RpSourceLocation compute_location(RpLexer *lexer, const char *cursor) {
  RpSourceLocation location = lexer->cached_location;
  for (const char *c = lexer->located_cursor; c < cursor; c++) {
    if (rp_is_line_end(c))
      location = (RpSourceLocation){location.line + 1, 1};
    else if ((*c & 0xc0) != 0x80)
      location.column++;
  }
  lexer->located_cursor = cursor;
  return lexer->cached_location = location;
}

void rp_lexer_report_error(RpLexer *lexer, const char *cursor, const char *format, ...) {
  if (lexer->failed)
    return;
  lexer->failed = true;
  va_list arguments;
  va_start(arguments, format);
  rp_diagnostics_add(lexer->diagnostics, &lexer->syntax->source, compute_location(lexer, cursor),
                     format, arguments);
  va_end(arguments);
}

static bool starts_with_pair(const char *cursor, const char pair[static 2]) {
  return cursor[0] == pair[0] && cursor[1] == pair[1];
}

static void skip_nested_comment(RpLexer *lexer) {
  const char *start = lexer->cursor;
  size_t depth = 0;
  do {
    if (starts_with_pair(lexer->cursor, "{-")) {
      depth++;
      lexer->cursor += 2;
    } else if (starts_with_pair(lexer->cursor, "-}")) {
      depth--;
      lexer->cursor += 2;
    } else {
      lexer->cursor++;
    }
  } while (depth && *lexer->cursor);
  if (depth)
    rp_lexer_report_error(lexer, start, "this comment has no closing `-}`");
}

static void skip_whitespace_and_comments(RpLexer *lexer) {
  for (;;) {
    if (g_ascii_isspace(*lexer->cursor))
      lexer->cursor++;
    else if (starts_with_pair(lexer->cursor, "--"))
      lexer->cursor += strcspn(lexer->cursor, "\r\n");
    else if (starts_with_pair(lexer->cursor, "{-"))
      skip_nested_comment(lexer);
    else
      return;
  }
}

static gunichar peek_character(const char *cursor) {
  return *cursor & 0x80 ? g_utf8_get_char(cursor) : (gunichar)*cursor;
}

static bool starts_name_part(const char *cursor) {
  return *cursor == '`' || rp_starts_name(peek_character(cursor));
}

// Appends one unqualified name to `lexer->text`.
static RpTokenKind lex_name_part(RpLexer *lexer) {
  if (*lexer->cursor == '`') {
    rp_lex_quoted_name(lexer);
    return RP_TOKEN_QUOTED;
  }
  const char *start = lexer->cursor, *end = start;
  while (rp_continues_name(peek_character(end)))
    end = g_utf8_next_char(end);
  while (*end == '#')
    end++;
  g_string_append_len(lexer->text, start, end - start);
  lexer->cursor = end;
  return rp_is_capitalised(start) ? RP_TOKEN_CONSTRUCTOR : RP_TOKEN_VARIABLE;
}

static void lex_name(RpLexer *lexer, RpToken *token) {
  size_t last_part = 0;
  token->kind = lex_name_part(lexer);
  while (token->kind != RP_TOKEN_VARIABLE && *lexer->cursor == '.' &&
         starts_name_part(lexer->cursor + 1)) {
    g_string_append_c(lexer->text, *lexer->cursor++);
    last_part = lexer->text->len;
    token->kind = lex_name_part(lexer);
  }
  token->name = rp_intern_name(lexer->arena, lexer->syntax, lexer->text->str + last_part);
  if (last_part) {
    g_string_truncate(lexer->text, last_part - 1);
    token->qualifier = rp_intern_name(lexer->arena, lexer->syntax, lexer->text->str);
  } else if (token->kind == RP_TOKEN_VARIABLE) {
    token->kind = classify_name(token->name, token->kind);
  }
}

static void lex_label(RpLexer *lexer, RpToken *token) {
  const char *start = lexer->cursor++;
  lex_name_part(lexer);
  if (!rp_is_c_identifier(lexer->text->str))
    rp_lexer_report_error(lexer, start, "a label must be a C identifier");
  const char *label = rp_intern_name(lexer->arena, lexer->syntax, lexer->text->str)->text;
  token->kind = RP_TOKEN_UNBOXED;
  token->literal = (RpAtom){.kind = RP_ATOM_LABEL, .label = label};
}

static bool starts_number(const RpLexer *lexer, const char *cursor) {
  return g_ascii_isdigit(*cursor) ||
         (*cursor == '-' && g_ascii_isdigit(cursor[1]) && cursor != lexer->last_operand_end);
}

static void lex_operator(RpLexer *lexer, RpToken *token) {
  do
    g_string_append_c(lexer->text, *lexer->cursor++);
  while (rp_is_operator_char(*lexer->cursor) && !starts_with_pair(lexer->cursor, "--") &&
         !starts_number(lexer, lexer->cursor));
  token->name = rp_intern_name(lexer->arena, lexer->syntax, lexer->text->str);
  token->kind = classify_name(token->name, RP_TOKEN_OPERATOR);
}

static void lex_punctuation(RpLexer *lexer, RpToken *token) {
  const char *punctuation = RP_PUNCTUATION, *found = strchr(punctuation, *lexer->cursor);
  if (found)
    token->kind = (RpTokenKind)(RP_TOKEN_OPEN_PAREN + (found - punctuation));
  else
    rp_lexer_report_error(lexer, lexer->cursor, "unexpected character U+%04X",
                          peek_character(lexer->cursor));
  lexer->cursor = g_utf8_next_char(lexer->cursor);
}

static void lex_token(RpLexer *lexer, RpToken *token) {
  const char *cursor = lexer->cursor;
  if (starts_name_part(cursor)) {
    lex_name(lexer, token);
  } else if (starts_number(lexer, cursor)) {
    rp_lex_number(lexer, token);
  } else if (*cursor == '"') {
    rp_lex_string(lexer, token);
  } else if (*cursor == '\'') {
    rp_lex_character(lexer, token);
  } else if (*cursor == '&' && starts_name_part(cursor + 1)) {
    lex_label(lexer, token);
  } else if (starts_with_pair(cursor, "#)") ||
             (starts_with_pair(cursor, "(#") && !rp_is_operator_char(cursor[2]))) {
    token->kind = *cursor == '(' ? RP_TOKEN_OPEN_TUPLE : RP_TOKEN_CLOSE_TUPLE;
    lexer->cursor += 2;
  } else if (rp_is_operator_char(*cursor)) {
    lex_operator(lexer, token);
  } else {
    lex_punctuation(lexer, token);
  }
}

static bool ends_operand(RpTokenKind kind) {
  return kind == RP_TOKEN_CLOSE_PAREN || kind == RP_TOKEN_CLOSE_BRACKET ||
         kind == RP_TOKEN_CLOSE_BRACE ||
         (kind >= RP_TOKEN_CLOSE_TUPLE && kind != RP_TOKEN_OPERATOR);
}

static void lex_all(RpLexer *lexer, GArray *tokens) {
  for (skip_whitespace_and_comments(lexer); *lexer->cursor; skip_whitespace_and_comments(lexer)) {
    RpToken token = {.location = compute_location(lexer, lexer->cursor)};
    g_string_truncate(lexer->text, 0);
    lex_token(lexer, &token);
    if (lexer->failed)
      token.kind = RP_TOKEN_ERROR;
    lexer->failed = false;
    if (ends_operand(token.kind))
      lexer->last_operand_end = lexer->cursor;
    g_array_append_val(tokens, token);
    // The end of the file is reported just after its last token.
    compute_location(lexer, lexer->cursor);
  }
}

static bool validate_source(RpLexer *lexer, size_t length) {
  const char *invalid_byte;
  if (length > RP_MAX_SOURCE_BYTES)
    rp_lexer_report_error(lexer, lexer->cursor, "the file is larger than %d MB",
                          RP_MAX_SOURCE_BYTES >> 20);
  else if (!g_utf8_validate_len(lexer->cursor, length, &invalid_byte))
    rp_lexer_report_error(lexer, invalid_byte,
                          *invalid_byte ? "the file is not valid UTF-8"
                                        : "the file contains a NUL byte");
  return !lexer->failed;
}

RpToken *rp_lex(RpArena *arena, RpDiagnostics *diagnostics, RpSyntax *syntax) {
  const RpSourceText *source = &syntax->source;
  g_autoptr(GString) text = g_string_new(nullptr);
  g_autofree char *copy = nullptr;
  GArray *tokens = g_array_new(false, false, sizeof(RpToken));
  RpLexer lexer = {.arena = arena,
                   .diagnostics = diagnostics,
                   .syntax = syntax,
                   .cursor = source->text,
                   .located_cursor = source->text,
                   .cached_location = {1, 1},
                   .text = text};
  intern_reserved(&lexer);
  if (validate_source(&lexer, source->length)) {
    copy = g_strndup(source->text, source->length);
    lexer.cursor = lexer.located_cursor = copy;
    lex_all(&lexer, tokens);
  }
  RpToken last[] = {{.kind = RP_TOKEN_ERROR},
                    {.kind = RP_TOKEN_END, .location = lexer.cached_location}};
  g_array_append_vals(tokens, lexer.failed ? last : last + 1, lexer.failed ? 2 : 1);
  return (RpToken *)(void *)g_array_free(tokens, false);
}

const char *rp_describe_token(RpArena *arena, const RpToken *token) {
  RpTokenKind kind = token->kind;
  if (kind <= RP_TOKEN_WILDCARD)
    return rp_arena_printf(arena, "`%s`", rp_keywords[kind]);
  if (kind <= RP_TOKEN_HAS_REP)
    return rp_arena_printf(arena, "`%s`", rp_reserved_operators[kind - RP_TOKEN_EQUALS]);
  if (kind <= RP_TOKEN_AT)
    return rp_arena_printf(arena, "`%c`", RP_PUNCTUATION[kind - RP_TOKEN_OPEN_PAREN]);
  if (kind <= RP_TOKEN_CLOSE_TUPLE)
    return kind == RP_TOKEN_OPEN_TUPLE ? "`(#`" : "`#)`";
  if (kind <= RP_TOKEN_OPERATOR && token->qualifier)
    return rp_arena_printf(arena, "`%s.%s`", token->qualifier->text, token->name->text);
  if (kind <= RP_TOKEN_OPERATOR)
    return rp_arena_printf(arena, "`%s`", token->name->text);
  return kind == RP_TOKEN_END ? "the end of the file" : "a literal";
}
