// Traversals and queries of normal form.
#pragma once

#include "stg/ir/ir.h"

// Declares `item` as each element of a list with `items` and `count`. `continue` works in the body.
#define RP_FOR_EACH(item, list)                                                                    \
  for (typeof(*(list).items) *item##_at = (list).items, item;                                      \
       item##_at && item##_at < (list).items + (list).count && ((item = *item##_at), true);        \
       item##_at++)

typedef void RpVisitor(RpExpr **slot, void *context);
typedef void RpAtomVisitor(RpAtom *atom, void *context);

// The result is a view, which is invalid once `list` grows.
static inline RpBindings rp_view_bindings(const GPtrArray *list) {
  return (RpBindings){(RpBinding **)list->pdata, list->len};
}

static inline RpBindings rp_get_top_level(const RpModule *module) {
  return rp_view_bindings(module->bindings);
}

// NULL unless the atom is a variable.
static inline RpVar *rp_get_var(RpAtom atom) {
  return atom.kind == RP_ATOM_VAR ? atom.var : nullptr;
}

// The binding of the atom's variable if it is of this kind, or else NULL.
static inline RpBinding *rp_get_binding(RpAtom atom, RpBindingKind kind) {
  RpBinding *binding = atom.kind == RP_ATOM_VAR ? atom.var->binding : nullptr;
  return binding && binding->kind == kind ? binding : nullptr;
}

// Like rp_get_binding, but returns the unfolding of an import. An unfolding must not be modified.
static inline RpBinding *rp_get_definition(RpAtom atom, RpBindingKind kind) {
  RpBinding *unfolding = atom.kind == RP_ATOM_VAR ? atom.var->unfolding : nullptr;
  return unfolding && unfolding->kind == kind ? unfolding : rp_get_binding(atom, kind);
}

// Whether a switch on `atom` can be resolved at compile time.
static inline bool rp_is_known_value(RpAtom atom) {
  return atom.kind == RP_ATOM_NULLARY || atom.kind == RP_ATOM_WORD ||
         rp_get_definition(atom, RP_BINDING_CONSTRUCTOR);
}

// Whether `atom` can be passed for a parameter of representation `rep`, if necessary by evaluating
// it.
static inline bool rp_atom_fits(RpAtom atom, RpRep rep) {
  return rp_get_lazy_rep(rp_get_rep(atom)) == rp_get_lazy_rep(rep);
}

// Whether `constructor` is the only one of its type.
static inline bool rp_is_record(const RpConstructor *constructor) {
  return constructor->type->constructor_count == 1;
}

// Whether an immediate can be coerced to `constructor`: Note [Immediates].
static inline bool rp_has_box_layout(const RpConstructor *constructor) {
  const char *fields = constructor->fields;
  return constructor->index == 0 && fields[0] && !fields[1] && !rp_rep_is_pointer(fields[0]);
}

static inline bool rp_is_scope(const RpExpr *expr) {
  return expr->kind == RP_EXPR_LET || expr->kind == RP_EXPR_JOIN;
}

static inline bool rp_is_thunk(const RpBinding *binding) {
  return binding->kind == RP_BINDING_THUNK || binding->kind == RP_BINDING_SINGLE_ENTRY;
}

// The binding of `expr` if it is a non-recursive let of a thunk; otherwise NULL.
static inline RpBinding *rp_get_single_thunk(const RpExpr *expr) {
  RpBinding *binding =
      expr->kind == RP_EXPR_LET && !expr->recursive ? expr->bindings.items[0] : nullptr;
  return binding && rp_is_thunk(binding) ? binding : nullptr;
}

// The bound expression of an RP_EXPR_BIND; otherwise `expr` itself.
static inline RpExpr *rp_get_first_step(RpExpr *expr) {
  return expr->kind == RP_EXPR_BIND ? expr->bound : expr;
}

// The variable `x` if `expr` is `x <- eval y`; otherwise NULL.
static inline RpVar *rp_get_eval_result(const RpExpr *expr) {
  bool evaluates = expr->kind == RP_EXPR_BIND && expr->bound->kind == RP_EXPR_EVAL;
  return evaluates && expr->vars.count == 1 ? expr->vars.items[0] : nullptr;
}

static inline bool rp_has_head(const RpExpr *expr) {
  return expr->kind == RP_EXPR_SWITCH || expr->kind == RP_EXPR_EVAL || expr->kind == RP_EXPR_CALL ||
         expr->kind == RP_EXPR_JUMP;
}

// Visits each direct subexpression of `expr`, including the bodies of closures.
void rp_visit_children(RpExpr *expr, RpVisitor *visit, void *context);

// Visits the body of each binding that has one, in a group or at the top level.
void rp_visit_bodies(RpBindings group, RpVisitor *visit, void *context);
void rp_visit_top_level(RpModule *module, RpVisitor *visit, void *context);

// Visits each expression in tail position of `*slot`, except jumps.
void rp_visit_tails(RpExpr **slot, RpVisitor *visit, void *context);

// Calls `visit` with each atom of the node itself: its head, arguments and bindings' fields.
void rp_visit_atoms(RpExpr *expr, RpAtomVisitor *visit, void *context);

// Visits all atoms of `binding`, at any depth.
void rp_visit_all_atoms(RpBinding *binding, RpAtomVisitor *visit, void *context);

// Returns the bindings in `group` and all bindings nested in them, outermost first.
RpBindings rp_list_bindings(RpArena *arena, RpBindings group);

// What `case scrutinee of { constructor … field … -> field }` selects: Note [Selectors].
typedef struct RpSelection {
  const RpVar *scrutinee; // NULL if the code is not a selection
  const RpConstructor *constructor;
  uint32_t field_index;
} RpSelection;

RpSelection rp_find_selection(const RpExpr *body);

// The number of nodes and atoms, but no more than `limit` + 1, which bounds the work.
uint32_t rp_measure_expr(const RpExpr *expr, uint32_t limit);

static inline bool rp_is_small(const RpExpr *expr, uint32_t max_size) {
  return rp_measure_expr(expr, max_size) <= max_size;
}

bool rp_uses_var(const RpExpr *expr, const RpVar *var);
bool rp_contains_var(RpAtoms atoms, const RpVar *var);
// Whether a function or thunk that `expr` allocates uses `var`.
bool rp_captures_var(const RpExpr *expr, const RpVar *var);

// The function or unfolding that `expr` calls with exactly its parameters, or NULL.
RpBinding *rp_get_callee(const RpExpr *expr);
// Like rp_get_callee, but also returns the join point of a jump.
RpBinding *rp_get_target(const RpExpr *expr);
// Whether `expr` calls a function of this module with exactly its parameters.
bool rp_is_exact_call(const RpExpr *expr);

const char *rp_get_var_reps(RpArena *arena, RpVars vars);
const char *rp_get_atom_reps(RpArena *arena, RpAtoms atoms);

// The parameters of a function that is known by name, or NULL.
const char *rp_get_known_params(RpArena *arena, RpAtom function);

// The results of a primop or foreign call, if they are fixed; otherwise NULL.
const char *rp_get_operation_results(RpArena *arena, const RpExpr *expr);
// Whether `expr` runs within the enclosing unit, and needs no frame.
bool rp_is_inline_operation(const RpExpr *expr);
bool rp_never_returns(const RpExpr *expr);

// The primop that `expr` applies, which may be a control primop; otherwise NULL.
static inline const RpPrimop *rp_get_applied_primop(const RpExpr *expr) {
  return expr->kind == RP_EXPR_PRIMOP || expr->kind == RP_EXPR_CONTROL ? expr->primop : nullptr;
}

static inline bool rp_is_primop(const RpExpr *expr, RpPrimopId id) {
  return rp_get_applied_primop(expr) && expr->primop->id == id;
}

static inline bool rp_has_trait(const RpExpr *expr, RpPrimopTrait trait) {
  return rp_get_applied_primop(expr) && expr->primop->trait == trait;
}

// Whether the argument of a control primop with this letter determines how execution continues.
static inline bool rp_is_continuation_operand(char letter) {
  return letter == RP_OPERAND_ACTION || letter == RP_OPERAND_HANDLER ||
         letter == RP_OPERAND_RETURNED;
}
