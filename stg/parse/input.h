// Parsing one input of the loader: declarations, a statement or an expression.
#pragma once

#include "stg/parse/parse.h"

// A statement or an expression becomes a module that defines an action of this name.
#define RP_INPUT_ACTION "<input>"

typedef enum RpInputKind {
  RP_INPUT_DECLARATIONS,
  RP_INPUT_BINDING, // `pattern <- e`
  RP_INPUT_EXPRESSION,
} RpInputKind;

typedef struct RpInputForm {
  bool is_lazy; // the input must be an expression, and the action returns it unevaluated
  // The representations of an expression's results, which the action returns in a constructor. If
  // this is NULL, the action's body is the expression, so that the checker can infer them.
  const char *results;
  RpInputKind kind; // set by rp_parse_input
} RpInputForm;

// Returns NULL after a syntax error. The result has no implicit import and no `import_paths`.
RpSyntax *rp_parse_input(RpArena *arena, RpDiagnostics *diagnostics, RpSourceText source,
                         RpInputForm *form);
