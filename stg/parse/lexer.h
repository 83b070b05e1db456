// From source text to tokens.
#pragma once

#include "stg/parse/syntax.h"

typedef enum RpTokenKind {
  // In the order of rp_keywords, then of rp_reserved_operators.
  RP_TOKEN_AS,
  RP_TOKEN_CASE,
  RP_TOKEN_DATA,
  RP_TOKEN_DO,
  RP_TOKEN_ELSE,
  RP_TOKEN_EXPORT,
  RP_TOKEN_FOREIGN,
  RP_TOKEN_IF,
  RP_TOKEN_IMPORT,
  RP_TOKEN_IN,
  RP_TOKEN_JOIN,
  RP_TOKEN_LET,
  RP_TOKEN_MODULE,
  RP_TOKEN_OF,
  RP_TOKEN_ONCE,
  RP_TOKEN_THEN,
  RP_TOKEN_WILDCARD,
  RP_TOKEN_EQUALS,
  RP_TOKEN_ARROW,
  RP_TOKEN_BIND,
  RP_TOKEN_HAS_REP,
  // In the order of RP_PUNCTUATION.
  RP_TOKEN_OPEN_PAREN,
  RP_TOKEN_CLOSE_PAREN,
  RP_TOKEN_OPEN_BRACKET,
  RP_TOKEN_CLOSE_BRACKET,
  RP_TOKEN_OPEN_BRACE,
  RP_TOKEN_CLOSE_BRACE,
  RP_TOKEN_COMMA,
  RP_TOKEN_SEMICOLON,
  RP_TOKEN_LAMBDA,
  RP_TOKEN_AT,

  RP_TOKEN_OPEN_TUPLE,
  RP_TOKEN_CLOSE_TUPLE,
  RP_TOKEN_VARIABLE,    // qualifier, name
  RP_TOKEN_CONSTRUCTOR, // qualifier, name
  RP_TOKEN_QUOTED,      // qualifier, name
  RP_TOKEN_OPERATOR,    // name
  RP_TOKEN_UNBOXED,     // literal
  RP_TOKEN_INT,         // literal
  RP_TOKEN_CHAR,        // literal
  RP_TOKEN_DOUBLE,      // literal
  RP_TOKEN_STRING,      // literal: its UTF-8 bytes
  RP_TOKEN_ERROR,       // already reported
  RP_TOKEN_END,
} RpTokenKind;

#define RP_PUNCTUATION "()[]{},;\\@"

typedef struct RpToken {
  RpTokenKind kind;
  RpSourceLocation location;
  union {
    struct {
      const RpName *qualifier;
      const RpName *name;
    };
    RpAtom literal;
  };
} RpToken;

const RpName *rp_intern_name(RpArena *arena, RpSyntax *syntax, const char *text);

// Returns the tokens of `syntax->source`, terminated by RP_TOKEN_END. The caller frees the array.
RpToken *rp_lex(RpArena *arena, RpDiagnostics *diagnostics, RpSyntax *syntax);
// Describes `token` for an error message, such as "`->`" or "a literal".
const char *rp_describe_token(RpArena *arena, const RpToken *token);

// The rest is shared by lexer.c and literals.c.

typedef struct RpLexer {
  RpArena *arena;
  RpDiagnostics *diagnostics;
  RpSyntax *syntax;
  const char *cursor;         // in a NUL-terminated copy of the source
  const char *located_cursor; // the address that `cached_location` describes
  RpSourceLocation cached_location;
  GString *text;                // the name or literal being read
  const char *last_operand_end; // of the last name, literal or closing bracket
  bool failed;                  // whether the current token is in error
} RpLexer;

// Reports an error at `cursor`, unless the current token already has one. Errors and tokens must be
// located in source order.
void rp_lexer_report_error(RpLexer *lexer, const char *cursor, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

void rp_lex_number(RpLexer *lexer, RpToken *token);
void rp_lex_character(RpLexer *lexer, RpToken *token);
void rp_lex_string(RpLexer *lexer, RpToken *token);
// Appends the name to `lexer->text`.
void rp_lex_quoted_name(RpLexer *lexer);
