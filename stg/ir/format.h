// The lexical syntax of STG, shared by the lexer, the printers and the error messages.
#pragma once

#include "stg/ir/ir.h"

// Each escape letter, followed by the character that it stands for.
#define RP_ESCAPES "n\nt\tr\r\\\\''\"\"``"

// In the order of the lexer's tokens for them. Both lists end with NULL.
extern const char *const rp_keywords[];
extern const char *const rp_reserved_operators[];

bool rp_is_operator_char(char c);
bool rp_starts_name(gunichar c);
bool rp_continues_name(gunichar c);
bool rp_is_capitalised(const char *name);
bool rp_is_c_identifier(const char *text);

const char *rp_get_c_type_name(RpCType type);
RpRep rp_get_c_type_rep(RpCType type);

// Starts a line. Indentation stops growing, so that deep nesting prints in linear space.
void rp_format_line(GString *out, unsigned depth);
void rp_format_quoted(GString *out, char quote, const char *text, size_t length);
// Adds backquotes if the name would otherwise parse as something else. `module` may be NULL.
void rp_format_name(GString *out, const char *module, const char *name, bool is_constructor);
void rp_format_module(GString *out, const char *module);
// `::word` and the like; nothing for a pointer.
void rp_format_annotation(GString *out, RpRep rep);
// Any atom but a variable or a constructor.
void rp_format_literal(GString *out, RpAtom literal);
// `void`, `word` or `(# ptr, word #)`.
void rp_format_results(GString *out, const char *results);
// Whole declarations, with their `;`.
void rp_format_data_type(GString *out, const RpDataType *type);
void rp_format_foreign(GString *out, const RpForeign *foreign);
