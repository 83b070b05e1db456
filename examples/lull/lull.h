// The parts of Lull's compiler that its REPL uses.
#pragma once

#include "reader.h"

typedef enum Meaning { BOXED, UNBOXED, FUNCTION, FOREIGN } Meaning;

typedef struct Scope {
  const struct Scope *outer;
  const char *name;
  Meaning meaning;
  const Node *parameters; // of a function, after its name; or the types of a foreign one
} Scope;

const Scope *make_built_in_scope(void);

// Writes the STG for a declaration or an expression. Returns the scope for later inputs.
const Scope *translate_input(FILE *out, const Scope *scope, const Node *node);
