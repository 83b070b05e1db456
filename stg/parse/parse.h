// From source text to syntax.
#pragma once

#include "stg/parse/diagnostics.h"

typedef struct RpSyntax RpSyntax;

typedef struct RpImport {
  const char *module;
  const char *relative_path; // such as "Data/Queue", without an extension
} RpImport;

// Returns NULL after a syntax error. `text` must stay valid for as long as `arena` is used.
RpSyntax *rp_parse(RpArena *arena, RpDiagnostics *diagnostics, const char *path, const char *text,
                   size_t length);
const char *rp_syntax_get_module_name(const RpSyntax *syntax);
// Returns the imports, including the implicit Prelude.
const RpImport *rp_syntax_get_imports(const RpSyntax *syntax, size_t *count);
char *rp_syntax_print(const RpSyntax *syntax);
