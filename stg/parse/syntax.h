// The syntax tree. Fields under "checked" are filled in by stg/check/.
//
// The parser expands some sugar: boxed literals, strings, `:` and `[]` become uses of the
// Prelude's names, a `do` becomes nested cases and lets, and `f = \x -> e` becomes `f x = e`.
#pragma once

#include "stg/parse/parse.h"
#include "stg/util/components.h"
#include "stg/util/containers.h"

#define RP_PRELUDE "Prelude"

enum {
  RP_MAX_FIELDS = 10000,
  RP_MAX_CONSTRUCTORS = 65535,
  RP_MAX_NESTING = 100000,
  RP_MAX_ELEMENTS = 1000000,
  RP_MAX_SOURCE_BYTES = 256 << 20,
};

typedef struct RpNode RpNode;
typedef struct RpShape RpShape;
typedef struct RpSymbol RpSymbol;

// An interned name: within one file, equal names are the same pointer.
typedef struct RpName {
  uint32_t index; // below the size of RpSyntax.names
  char text[];
} RpName;

typedef struct RpBinder {
  const RpName *name; // NULL for `_` and `()`
  RpSourceLocation location;
  RpRep rep; // the annotation: 0 if there is none, RP_REP_EVALUATED for `!x`
  // checked
  RpSymbol *symbol;
} RpBinder;

typedef struct RpBinders {
  RpBinder **items;
  uint32_t count;
} RpBinders;

typedef struct RpNodes {
  RpNode **items;
  uint32_t count;
} RpNodes;

// A binding of a let, a join or the top level; or a lambda, whose binder has no name.
typedef struct RpDefinition {
  RpBinder *binder;
  const RpPosition *origin;
  bool once;
  RpBinders params;
  const char *stated_results; // or NULL
  RpNode *body;
} RpDefinition;

typedef struct RpDefinitions {
  RpDefinition **items;
  uint32_t count;
} RpDefinitions;

typedef enum RpPatternKind {
  RP_PATTERN_BINDER,      // binders, with one item
  RP_PATTERN_CONSTRUCTOR, // constructor, binders
  RP_PATTERN_LITERAL,     // literal; and, if it is boxed, constructor
  RP_PATTERN_TUPLE,       // binders
} RpPatternKind;

// An alternative of a case.
typedef struct RpCaseArm {
  RpPatternKind kind;
  RpSourceLocation location;
  RpNode *constructor;
  RpBinders binders;
  RpAtom literal;
  // A quoted name without fields is parsed as both a constructor and a binder. The checker decides
  // `kind` and sets `binders`.
  RpBinder *quoted;
  RpNode *body;
} RpCaseArm;

typedef struct RpCaseArms {
  RpCaseArm **items;
  uint32_t count;
} RpCaseArms;

typedef struct RpReference {
  const RpName *qualifier; // or NULL
  const RpName *name;
  bool is_constructor; // capitalised and not quoted
  bool is_sugar;       // generated for a literal or for list syntax
  // checked
  RpSymbol *symbol;
} RpReference;

typedef struct RpApply {
  RpNode *head;
  RpNodes args;
} RpApply;

typedef struct RpList {
  RpNodes elements;
  // checked
  const RpConstructor *cons, *nil;
} RpList;

typedef struct RpLet {
  RpDefinitions definitions;
  RpNode *body;
  // checked
  RpComponents groups;
} RpLet;

typedef struct RpCase {
  RpNode *scrutinee;
  RpBinder *binder; // after `as`, or NULL
  RpCaseArms arms;
  bool is_statement;   // a binder pattern does not evaluate the result
  bool rejects_action; // a statement without a pattern, whose result must not be an action
  // checked
  RpShape *matched; // the shape that the patterns expect; NULL if any shape matches
} RpCase;

typedef struct RpIf {
  RpNode *condition, *when_true, *when_false;
  // checked
  const RpConstructor *true_constructor, *false_constructor; // NULL if the condition is a word
} RpIf;

typedef enum RpNodeKind {
  RP_NODE_NAME,    // reference
  RP_NODE_LITERAL, // literal, which is unboxed or `()`
  RP_NODE_APPLY,   // apply
  RP_NODE_LAMBDA,  // lambda
  RP_NODE_LIST,    // list, which is not empty
  RP_NODE_TUPLE,   // components
  RP_NODE_LET,     // let
  RP_NODE_JOIN,    // let
  RP_NODE_CASE,    // match
  RP_NODE_IF,      // choice
} RpNodeKind;

struct RpNode {
  RpNodeKind kind;
  RpSourceLocation location;
  const RpPosition *origin; // the innermost `@"file":line:column`, or NULL
  union {
    RpReference reference;
    RpAtom literal;
    RpApply apply;
    RpDefinition *lambda;
    RpList list;
    RpNodes components;
    RpLet let;
    RpCase match;
    RpIf conditional;
  };
  // checked
  RpShape *shape;
  RpRep passed_as; // for an argument, field or component
};

// A name in a header or declaration.
typedef struct RpLocatedName {
  const RpName *name;
  RpSourceLocation location;
} RpLocatedName;

typedef struct RpImportDeclaration {
  RpLocatedName module;
  bool qualified;
} RpImportDeclaration;

typedef struct RpDataDeclaration {
  RpDataType type;
  RpSourceLocation location;
  RpLocatedName **constructors;
} RpDataDeclaration;

typedef struct RpForeignDeclaration {
  RpForeign foreign;
  RpLocatedName name;
  // checked
  RpSymbol *exported;
} RpForeignDeclaration;

struct RpSyntax {
  RpSourceText source;
  GHashTable *names;    // from text to RpName
  RpLocatedName module; // its name is NULL without a header
  bool hides_prelude;   // `import no Prelude;`
  GPtrArray *exports;   // of RpLocatedName; NULL if everything is exported
  GArray *imports;      // of RpImportDeclaration: one for each module
  RpImport *import_paths;
  GPtrArray *types;       // of RpDataDeclaration
  GPtrArray *foreigns;    // of RpForeignDeclaration
  GPtrArray *definitions; // of RpDefinition
};
