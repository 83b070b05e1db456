// The parser's internal interface. It is a recursive-descent parser, with one function for each
// grammar rule.
#pragma once

#include <setjmp.h>

#include "stg/parse/lexer.h"

typedef struct RpParser {
  RpArena *arena;
  RpDiagnostics *diagnostics;
  RpSyntax *syntax;
  const RpToken *token;       // the next token
  const RpToken *declaration; // the first token of the current declaration
  jmp_buf recovery;           // a syntax error jumps here, so rules must not own memory
  GPtrArray *item_stack;      // the items of the lists being read, innermost last
  GHashTable *imported;       // from RpName to its index in RpSyntax.imports, plus one
  const RpPosition *origin;
  uint32_t depth;     // of the current expression
  uint32_t max_depth; // the maximum depth of any of its subexpressions
} RpParser;

// parser.c
RpSyntax *rp_syntax_new(RpArena *arena, RpSourceText source);
void rp_parser_init(RpParser *parser, RpArena *arena, RpDiagnostics *diagnostics, RpSyntax *syntax,
                    const RpToken *tokens);
// Parses all remaining tokens, and recovers from each syntax error.
void rp_parse_declarations(RpParser *parser);
[[noreturn]] void rp_parser_fail(RpParser *parser, RpSourceLocation location, const char *format,
                                 ...) G_GNUC_PRINTF(3, 4);
[[noreturn]] void rp_parser_fail_expected(RpParser *parser, const char *description);
void rp_parser_expect(RpParser *parser, RpTokenKind kind);
// Whether the next token is this operator, or this name without quotes or qualifier.
bool rp_parser_is_at_word(const RpParser *parser, const char *text);
bool rp_parser_accept_word(RpParser *parser, const char *text);
// Whether an operator in parentheses is next.
bool rp_parser_is_at_prefix_operator(const RpParser *parser);
// Consumes `separator` and returns true, or consumes `close` and returns false. A trailing `;`
// before `close` is allowed.
bool rp_parser_continue_list(RpParser *parser, RpTokenKind separator, RpTokenKind close);

// Lists are built on `item_stack`. `list_start` is the stack's length before the list's first item.
void rp_parser_push_item(RpParser *parser, void *item);
void rp_parser_check_limit(RpParser *parser, size_t count, size_t limit, const char *description);
void *rp_parser_pop_items(RpParser *parser, unsigned list_start, uint32_t *count);

RpNode *rp_parser_make_node(RpParser *parser, RpNodeKind kind, RpSourceLocation location);
RpNode *rp_parser_make_prelude_name(RpParser *parser, RpSourceLocation location, const char *text);
// Sets the origin that applies from the next token onwards.
void rp_parser_set_origin(RpParser *parser, const RpPosition *origin);
// Parses any `@"file":line:column` into `parser->origin`. Returns the previous origin, which the
// caller must restore.
const RpPosition *rp_parse_origin(RpParser *parser);

static inline bool rp_parser_is_at(const RpParser *parser, RpTokenKind kind) {
  return parser->token->kind == kind;
}

static inline bool rp_parser_accept(RpParser *parser, RpTokenKind kind) {
  bool found = rp_parser_is_at(parser, kind);
  parser->token += found;
  return found;
}

// patterns.c
RpRep rp_parse_rep(RpParser *parser);
const char *rp_parse_results(RpParser *parser);
// Pops the representations pushed since `list_start`, and returns them as a string.
const char *rp_parser_pop_reps(RpParser *parser, unsigned list_start);
RpBinder *rp_parser_make_wildcard(RpParser *parser, RpSourceLocation location);
RpBinder *rp_parse_binder(RpParser *parser);
RpBinders rp_parse_params(RpParser *parser);
RpCaseArm *rp_parser_make_binder_arm(RpParser *parser, RpBinder *binder);
RpCaseArm *rp_parse_pattern(RpParser *parser);
// Parses a pattern followed by `<-`. Otherwise consumes nothing and returns NULL.
RpCaseArm *rp_parse_bound_pattern(RpParser *parser);

// operands.c
RpNode *rp_parse_name(RpParser *parser);
// Returns the name of the constructor that boxes the literal `token`.
RpNode *rp_parser_make_box_constructor(RpParser *parser, const RpToken *token);
RpNode *rp_parse_operators(RpParser *parser);

// expressions.c
void rp_parser_increase_depth(RpParser *parser);
RpNode *rp_parse_expression(RpParser *parser);
// Returns NULL unless the expression starts with a keyword, `\` or `@`.
RpNode *rp_parse_block(RpParser *parser);
RpDefinition *rp_parse_definition(RpParser *parser, bool is_join);

// declarations.c
void rp_parse_declaration(RpParser *parser, bool is_first);
void rp_parser_finish_imports(RpParser *parser);
