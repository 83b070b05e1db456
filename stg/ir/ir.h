// Normal form: the language between the front end and lowering.
//
// Arguments are atoms, every variable is bound once, and every allocation, evaluation and call is
// a node of its own. No expression node is shared.
#pragma once

#include <stdint.h>

#include "reprise/base/rep.h"
#include "stg/ir/primop.h"
#include "stg/util/arena.h"

typedef struct RpBinding RpBinding;
typedef struct RpDataType RpDataType;
typedef struct RpExpr RpExpr;

// A position in the front end's source file if the STG names one, and otherwise in the STG file.
typedef struct RpPosition {
  const char *file;
  uint32_t line : 31;
  bool names_only : 1; // info tables leave out this position and the variables
  uint32_t column : 31;
  bool is_own : 1;      // false in code copied from an unfolding
  const char *function; // the enclosing source function; preserved when code moves
  const char *module;   // the module of `function`
} RpPosition;

// A module has one RpVar for each variable that it binds or imports.
typedef struct RpVar {
  const char *name;
  const char *module; // NULL for a local
  uint32_t id;        // below RpModule.var_count
  // On a parameter or on a result of RP_EXPR_BIND, RP_REP_EVALUATED requests evaluation before the
  // value is bound. Elsewhere it records that the value is evaluated.
  RpRep rep;
  RpBinding *binding;          // set if a let, a join or this module's top level binds it
  const char *imported_params; // the parameters of an imported function; otherwise NULL
  RpBinding *unfolding;        // the definition of an import, if known: Note [Unfoldings]
  bool hidden;                 // an import that has no symbol, only an unfolding
} RpVar;

typedef struct RpVars {
  RpVar **items;
  uint32_t count;
} RpVars;

typedef struct RpConstructor {
  const char *name;
  const RpDataType *type;
  uint32_t index;
  const char *fields; // representations, in the order written
} RpConstructor;

// A module has one RpDataType for each type that it declares or uses.
struct RpDataType {
  const char *name;
  const char *module;
  RpConstructor *constructors;
  uint32_t constructor_count;
};

typedef enum RpCType {
  RP_C_VOID,
  RP_C_INT8,
  RP_C_INT16,
  RP_C_INT32,
  RP_C_INT64,
  RP_C_UINT8,
  RP_C_UINT16,
  RP_C_UINT32,
  RP_C_UINT64,
  RP_C_FLOAT,
  RP_C_DOUBLE,
  RP_C_ADDRESS,
  RP_C_BYTES,
  RP_C_OBJECTS,
} RpCType;

typedef enum RpForeignStyle {
  RP_FOREIGN_UNSAFE,
  RP_FOREIGN_SAFE,
  RP_FOREIGN_PRIM,
  RP_FOREIGN_EXPORT,
} RpForeignStyle;

typedef struct RpForeign {
  const char *name;
  const char *symbol; // a C identifier, or NULL to call the first argument
  RpForeignStyle style;
  const char *params;  // representations; `bytes` is RP_REP_EVALUATED
  const char *results; // representations
  RpCType *c_params;   // one for each of `params`; NULL for RP_FOREIGN_PRIM
  RpCType c_result;
  RpVar *exported; // the function behind RP_FOREIGN_EXPORT
} RpForeign;

typedef enum RpAtomKind {
  RP_ATOM_VAR,
  RP_ATOM_NULLARY, // a constructor without fields
  RP_ATOM_WORD,
  RP_ATOM_FLOAT,
  RP_ATOM_DOUBLE,
  RP_ATOM_BYTES,
  RP_ATOM_LABEL,
  RP_ATOM_VOID, // also replaces every use of a void variable
} RpAtomKind;

typedef struct RpBytes {
  const char *data;
  size_t length; // without the NUL that follows
} RpBytes;

typedef struct RpAtom {
  RpAtomKind kind;
  union {
    RpVar *var;
    const RpConstructor *constructor;
    uint64_t word;
    double real; // already rounded, for a float
    const RpBytes *bytes;
    const char *label; // a C identifier
  };
} RpAtom;

typedef struct RpAtoms {
  RpAtom *items;
  uint32_t count;
} RpAtoms;

typedef enum RpBindingKind {
  RP_BINDING_FUNCTION,     // params (at least one), body
  RP_BINDING_THUNK,        // body
  RP_BINDING_SINGLE_ENTRY, // body; never at the top level
  RP_BINDING_CONSTRUCTOR,  // constructor, fields; a strict field's atom is evaluated
  RP_BINDING_BYTES,        // fields holds one RP_ATOM_BYTES; only at the top level
  RP_BINDING_JOIN,         // params, body; a jump passes evaluated atoms to strict parameters
} RpBindingKind;

// The most expensive kind of step between the definition of a join point and a jump to it.
typedef enum RpJoinReach { RP_REACH_DIRECT, RP_REACH_EVALUATION, RP_REACH_CALL } RpJoinReach;

struct RpBinding {
  RpBindingKind kind;
  RpVar *var;
  RpPosition position;
  bool exported;
  RpVars params;
  RpExpr *body;
  const RpConstructor *constructor;
  RpAtoms fields;
  // Computed by rp_find_live_variables.
  RpVars free; // without the binding's own variable
  RpJoinReach reach;
};

typedef struct RpBindings {
  RpBinding **items;
  uint32_t count;
} RpBindings;

// Matches `constructor`, or `literal` if that is NULL.
typedef struct RpAlternative {
  const RpConstructor *constructor;
  RpVars fields; // one for each field, with the field's own representation
  RpAtom literal;
  RpExpr *body;
} RpAlternative;

typedef struct RpAlternatives {
  RpAlternative *items;
  uint32_t count;
} RpAlternatives;

typedef enum RpExprKind {
  RP_EXPR_LET,     // allocates `bindings`, one strongly connected group; then `body`
  RP_EXPR_JOIN,    // defines `bindings`, one strongly connected group; then `body`
  RP_EXPR_BIND,    // runs `bound`, names its results `vars` (or `discards` them); then `body`
  RP_EXPR_SWITCH,  // on `head`, which is evaluated: distinct `alternatives`, else `body` if any
  RP_EXPR_EVAL,    // evaluates the pointer `head` and returns it
  RP_EXPR_RETURN,  // returns `args`, none of them void, as they are
  RP_EXPR_CALL,    // applies `head` to `args`: at least one, whatever its arity
  RP_EXPR_JUMP,    // goes to the join point `head` with `args`
  RP_EXPR_PRIMOP,  // applies `primop` to exactly its `args`, evaluated where the table asks
  RP_EXPR_FOREIGN, // applies `foreign` to exactly its `args`, evaluated where it asks
  RP_EXPR_CONTROL, // made by the optimiser: Note [Control primops]
  RP_EXPR_FAIL,    // a failed check, with `message`
} RpExprKind;

struct RpExpr {
  RpExprKind kind;
  RpPosition position;
  bool recursive;      // whether `bindings` refer to each other or to themselves
  bool discards;       // accepts any results; `vars` is empty
  bool rejects_action; // with `discards`: a single result that is an action is a failed check
  bool is_speculative; // a let of one thunk, or the join point of a region: Note [Dynamic
                       // speculation]
  bool is_slow_path;   // a rare call, which is not analysed or inlined: Note [Fast paths]
  bool tagged;         // a call or capture that always returns one evaluated pointer
  RpAtom head;
  RpAtoms args;
  RpVars vars; // never void
  RpExpr *body;
  union {
    RpExpr *bound; // has no jump to a join point outside itself
    RpBindings bindings;
    RpAlternatives alternatives;
    const RpPrimop *primop;
    const RpForeign *foreign;
    const char *message;
  };
  // Computed by rp_find_live_variables.
  RpVars live;   // the free variables of `body` but `vars`; only at a return point
  uint32_t size; // the number of nodes, not counting those of closures
};

// A name that a host can look up: that of a top-level variable, or else of a constructor.
typedef struct RpHostSymbol {
  const char *name;
  RpVar *var;
  const RpConstructor *constructor;
} RpHostSymbol;

typedef struct RpModule {
  RpArena *arena;
  const char *name;
  GPtrArray *types;      // of RpDataType: those declared here
  GPtrArray *bindings;   // of RpBinding
  GPtrArray *exports;    // of RpForeign: the foreign exports
  GPtrArray *imports;    // of RpUnfoldings: one for each imported module
  GPtrArray *unfoldings; // of RpBinding: the unfoldings that have been read
  // Only for a whole program: returns the unfoldings of any other module, or NULL.
  const struct RpUnfoldings *(*load_unfoldings)(const struct RpModule *program, const char *name);
  const void *loader_context;
  uint32_t var_count;
  bool is_whole_program;
  bool names_only;         // the default for its positions
  bool profiled;           // whether its code counts captures and resumes: Note [Profiling]
  const char *limit_error; // set if the module exceeds an implementation limit
  // These are NULL except in the root of a program, or of a library for a host.
  RpVar *entry;            // an action of this module that runs `runMain main ()`
  RpVar *runtime_error;    // `runtimeError`
  GPtrArray *host_symbols; // of RpHostSymbol, sorted by name; only in a library
} RpModule;

RpModule *rp_module_new(RpArena *arena, const char *name);
// Sets `limit_error`, unless it is already set, to report more than `limit` of `what`.
void rp_report_module_limit(RpModule *module, RpPosition position, const char *what, size_t limit);
RpVar *rp_var_new(RpModule *module, const char *name, RpRep rep);
RpVars rp_vars_new(RpModule *module, uint32_t count);
RpAtoms rp_atoms_new(RpModule *module, uint32_t count);
RpExpr *rp_expr_new(RpModule *module, RpExprKind kind, RpPosition position);
// Also sets `var->binding`, and marks `var` as evaluated for a function or constructor.
RpBinding *rp_binding_new(RpModule *module, RpBindingKind kind, RpVar *var, RpPosition position);

RpRep rp_get_rep(RpAtom atom);
// The name that tools display: truncated, and without a trailing space and number. "" for `_`.
const char *rp_get_source_name(RpArena *arena, const char *name);

static inline RpAtom rp_make_atom(RpVar *var) {
  return var->rep == RP_REP_VOID ? (RpAtom){.kind = RP_ATOM_VOID}
                                 : (RpAtom){.kind = RP_ATOM_VAR, .var = var};
}
