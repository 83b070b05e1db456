// A statement is made into a module by surrounding its tokens with those of generated text, so
// positions and excerpts still refer to the input.
#include "stg/parse/input.h"

#include <string.h>

#include "reprise/embed/loader.h"
#include "reprise/embed/loader_protocol.h"
#include "stg/ir/format.h"
#include "stg/parse/parser.h"

#define ACTION_HEAD "`" RP_INPUT_ACTION "` () = "

typedef struct Tokens {
  const RpToken *start, *end;
} Tokens;

// ---- Classifying

static int get_depth_change(RpTokenKind kind) {
  if (kind >= RP_TOKEN_OPEN_PAREN && kind <= RP_TOKEN_CLOSE_BRACE)
    return (kind - RP_TOKEN_OPEN_PAREN) % 2 ? -1 : 1;
  return (kind == RP_TOKEN_OPEN_TUPLE) - (kind == RP_TOKEN_CLOSE_TUPLE);
}

// Whether the tokens are a `let` without an `in`.
static bool is_let_statement(Tokens tokens) {
  int depth = 0, open_count = 0;
  for (const RpToken *token = tokens.start; token < tokens.end; token++) {
    depth += get_depth_change(token->kind);
    if (depth == 0)
      open_count += (token->kind == RP_TOKEN_LET || token->kind == RP_TOKEN_JOIN) -
                    (token->kind == RP_TOKEN_IN);
  }
  return tokens.start->kind == RP_TOKEN_LET && open_count > 0 && tokens.end > tokens.start + 1;
}

static bool is_declaration(Tokens tokens) {
  for (const RpToken *token = tokens.start; token < tokens.end; token++) {
    RpTokenKind kind = token->kind;
    if (kind == RP_TOKEN_LET || kind == RP_TOKEN_JOIN || kind == RP_TOKEN_BIND ||
        kind == RP_TOKEN_OPEN_BRACE)
      return false;
    if (kind == RP_TOKEN_EQUALS || kind == RP_TOKEN_IMPORT || kind == RP_TOKEN_DATA ||
        kind == RP_TOKEN_FOREIGN || kind == RP_TOKEN_MODULE)
      return true;
  }
  return tokens.start == tokens.end;
}

static Tokens drop_final_semicolon(Tokens tokens) {
  tokens.end -= tokens.end > tokens.start && tokens.end[-1].kind == RP_TOKEN_SEMICOLON;
  return tokens;
}

static Tokens get_let_bindings(Tokens tokens) {
  tokens.start++;
  if (tokens.start->kind == RP_TOKEN_OPEN_BRACE && tokens.end[-1].kind == RP_TOKEN_CLOSE_BRACE)
    return drop_final_semicolon((Tokens){tokens.start + 1, tokens.end - 1});
  return tokens;
}

// Parses the statement by itself, so that a syntax error never mentions a generated token. Sets
// `*pattern` to NULL for an expression.
static bool parse_statement(RpParser *parser, bool is_lazy, const RpCaseArm **pattern) {
  if (setjmp(parser->recovery))
    return false;
  *pattern = is_lazy ? nullptr : rp_parse_bound_pattern(parser);
  rp_parse_expression(parser);
  rp_parser_accept(parser, RP_TOKEN_SEMICOLON);
  if (!rp_parser_is_at(parser, RP_TOKEN_END))
    rp_parser_fail_expected(parser, "the end of the input");
  g_array_set_size(parser->syntax->source.origins, 0);
  parser->depth = parser->max_depth = 0;
  return true;
}

// ---- Generating the surrounding text

static void append_escaped(GString *text, const char *name) {
  for (; *name; name++)
    g_string_append_printf(
        text, g_ascii_ispunct(*name) || g_ascii_iscntrl(*name) ? "\\x%02x" : "%c", *name);
}

static void wrap_binding(GString *prefix, GString *suffix, const RpCaseArm *pattern) {
  g_autoptr(GString) names = g_string_new(nullptr);
  RpBinders binders =
      pattern->quoted ? (RpBinders){(RpBinder **)&pattern->quoted, 1} : pattern->binders;
  g_string_append(prefix, "data `<result>` = `" RP_BINDINGS_CONSTRUCTOR "`");
  g_string_append(suffix, "; `" RP_BINDINGS_CONSTRUCTOR "`");
  for (uint32_t i = 0; i < binders.count; i++) {
    if (!binders.items[i]->name)
      continue;
    g_string_append(prefix, " ptr");
    append_escaped(g_string_append(suffix, " `"), binders.items[i]->name->text);
    g_string_append_c(suffix, '`');
    append_escaped(names, binders.items[i]->name->text);
    g_string_append(names, "\\x00");
  }
  g_string_append(prefix, " addr;" ACTION_HEAD "do {");
  g_string_append_printf(suffix, " \"%s\"# };", names->str);
}

static void wrap_expression(GString *prefix, GString *suffix, const char *results) {
  bool is_value = strcmp(results, "p") == 0;
  const char *constructor = is_value ? RP_VALUE_CONSTRUCTOR : RP_RESULTS_CONSTRUCTOR;
  g_autoptr(GString) binders = g_string_new(nullptr);
  g_string_append_printf(prefix, "data `<result>` = `%s`", constructor);
  g_string_append_printf(suffix, "); `%s`", constructor);
  for (size_t i = 0; results[i]; i++) {
    const char *rep = rp_get_rep_name(rp_get_lazy_rep((RpRep)results[i]));
    g_string_append_printf(prefix, " %s", rep);
    g_string_append_printf(binders, "%s v%zu::%s", i ? "," : "", i, rep);
    g_string_append_printf(suffix, " v%zu", i);
  }
  g_string_append_printf(prefix, ";" ACTION_HEAD "do { (# %s #) <- (", binders->str);
  g_string_append(suffix, " };");
}

static void wrap_statement(GString *prefix, GString *suffix, const RpCaseArm *pattern,
                           RpInputForm *form) {
  static const RpCaseArm no_binders = {};
  form->kind = pattern ? RP_INPUT_BINDING : RP_INPUT_EXPRESSION;
  if (pattern) {
    wrap_binding(prefix, suffix, pattern);
  } else if (form->is_lazy) {
    g_string_append(prefix, "data `<result>` = `" RP_VALUE_CONSTRUCTOR "` ptr;" ACTION_HEAD
                            "`" RP_VALUE_CONSTRUCTOR "` (");
    g_string_append(suffix, ");");
  } else if (!form->results) {
    g_string_append(prefix, ACTION_HEAD);
    g_string_append(suffix, ";");
  } else if (*form->results) {
    wrap_expression(prefix, suffix, form->results);
  } else {
    wrap_binding(prefix, suffix, &no_binders);
    g_string_append(prefix, "_ <-");
  }
}

static void append_tokens(RpParser *parser, GArray *tokens, const GString *text,
                          RpSourceLocation location) {
  RpSyntax generated = *parser->syntax; // shares the table of names
  generated.source.text = text->str;
  generated.source.length = text->len;
  g_autofree RpToken *lexed = rp_lex(parser->arena, parser->diagnostics, &generated);
  for (RpToken *token = lexed; token->kind != RP_TOKEN_END; token++) {
    token->location = location;
    g_array_append_val(tokens, *token);
  }
}

RpSyntax *rp_parse_input(RpArena *arena, RpDiagnostics *diagnostics, RpSourceText source,
                         RpInputForm *form) {
  RpSyntax *syntax = rp_syntax_new(arena, source);
  g_autofree RpToken *lexed = rp_lex(arena, diagnostics, syntax);
  if (rp_diagnostics_get_count(diagnostics))
    return nullptr;
  RpParser parser;
  rp_parser_init(&parser, arena, diagnostics, syntax, lexed);
  const RpToken *end = lexed;
  while (end->kind != RP_TOKEN_END)
    end++;

  Tokens body = drop_final_semicolon((Tokens){lexed, end});
  g_autoptr(GString) prefix = g_string_new(nullptr);
  g_autoptr(GString) suffix = g_string_new(nullptr);
  if (!form->is_lazy && (is_let_statement(body) || is_declaration(body))) {
    form->kind = RP_INPUT_DECLARATIONS;
    body = is_let_statement(body) ? get_let_bindings(body) : body;
    g_string_append(suffix, body.start < body.end ? ";" : "");
  } else {
    const RpCaseArm *pattern;
    if (!parse_statement(&parser, form->is_lazy, &pattern))
      return nullptr;
    wrap_statement(prefix, suffix, pattern, form);
  }

  g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(RpToken));
  append_tokens(&parser, tokens, prefix, lexed->location);
  g_array_append_vals(tokens, body.start, (guint)(body.end - body.start));
  append_tokens(&parser, tokens, suffix,
                form->kind == RP_INPUT_DECLARATIONS ? end->location : lexed->location);
  g_array_append_val(tokens, *end);
  parser.token = &g_array_index(tokens, RpToken, 0);
  rp_parse_declarations(&parser);
  return rp_diagnostics_get_count(diagnostics) ? nullptr : syntax;
}
