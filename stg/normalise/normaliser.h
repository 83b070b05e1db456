// From a checked syntax tree to normal form.
//
// Code is emitted in execution order. Each LET, JOIN or BIND is stored through `hole`, which then
// points to that node's `body`, until a terminal node ends the expression.
#pragma once

#include "stg/check/checker.h"
#include "stg/ir/build.h"

typedef struct RpNormaliser {
  RpModule *module;
  const char *path;
  RpExpr **hole;
  const char *outermost; // the name of the enclosing top-level definition
  const char *function;  // the function name that positions get
} RpNormaliser;

RpModule *rp_normalise(const RpChecker *checker);

// A node viewed as a call. A bare name is a call without arguments.
typedef struct RpCallSite {
  const RpSymbol *callee; // NULL if the callee is unknown, or the node is not a call
  RpNodes args;
  bool is_saturated; // has exactly the callee's parameters
} RpCallSite;

static inline bool rp_is_construction(RpCallSite call) {
  return call.is_saturated && call.callee->kind == RP_SYMBOL_CONSTRUCTOR;
}

// expressions.c
RpPosition rp_make_source_position(const RpNormaliser *normaliser, const RpPosition *origin,
                                   RpSourceLocation location);
RpExpr *rp_append_expression(RpNormaliser *normaliser, RpExprKind kind, RpPosition position);
void rp_append_return(RpNormaliser *normaliser, RpAtom atom, RpPosition position);
RpVar *rp_append_bind(RpNormaliser *normaliser, RpExpr *bound, const char *name, RpRep rep,
                      RpPosition position);
RpCallSite rp_get_call_site(const RpNode *node);
// Applies a constructor, primop or foreign function to all its arguments, and ends the expression.
void rp_append_operation(RpNormaliser *normaliser, const RpSymbol *callee, RpAtoms args,
                         RpPosition position);
// Ends the current expression with `node`.
void rp_normalise_tail(RpNormaliser *normaliser, const RpNode *node);
// Normalises `node` to a separate expression, and leaves `normaliser->hole` unchanged.
RpExpr *rp_normalise_subexpression(RpNormaliser *normaliser, const RpNode *node);

// atoms.c
RpAtom rp_get_symbol_atom(RpNormaliser *normaliser, RpSymbol *symbol);
bool rp_is_atomic(const RpNode *node);
RpAtom rp_ensure_evaluated(RpNormaliser *normaliser, RpAtom atom, RpPosition position);
// Whether `node` can become an atom of representation `rep` without running anything.
bool rp_is_value(RpNormaliser *normaliser, const RpNode *node, RpRep rep);
// `name` is the name of any variable that is created.
RpAtom rp_atomise(RpNormaliser *normaliser, const RpNode *node, RpRep rep, const char *name);
// Atomises each node with its `passed_as` representation. If `callee_evaluates`, variables are not
// evaluated first.
RpAtoms rp_atomise_operands(RpNormaliser *normaliser, RpNodes nodes, bool callee_evaluates);
RpAtom rp_append_constructor(RpNormaliser *normaliser, const RpConstructor *constructor,
                             RpAtoms fields, const char *name, RpPosition position);

// bindings.c
RpBinding *rp_append_let(RpNormaliser *normaliser, RpBindingKind kind, const char *name,
                         RpPosition position);
// Creates the variable for `binder`, with its annotated or inferred representation.
RpVar *rp_make_binder_var(RpNormaliser *normaliser, const RpBinder *binder);
void rp_define_code(RpNormaliser *normaliser, RpBinding *binding, const RpDefinition *definition);
// Normalises `definitions`, which may be mutually recursive.
RpBindings rp_normalise_group(RpNormaliser *normaliser, RpDefinitions definitions);
void rp_normalise_let(RpNormaliser *normaliser, const RpNode *node);

// cases.c
void rp_normalise_case(RpNormaliser *normaliser, const RpNode *node);
void rp_normalise_if(RpNormaliser *normaliser, const RpNode *node);
void rp_normalise_tag_to_enum(RpNormaliser *normaliser, const RpNode *node);

static inline RpPosition rp_get_node_position(const RpNormaliser *normaliser, const RpNode *node) {
  return rp_make_source_position(normaliser, node->origin, node->location);
}
