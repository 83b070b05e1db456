// Constructors of normal form, for the passes.
#pragma once

#include "stg/ir/ir.h"

// Appends `item` to an RpVars, RpAtoms or RpBindings that starts empty and grows only in this way.
#define RP_APPEND(arena, list, item)                                                               \
  ((list).items = (typeof((list).items))rp_reserve_item(arena, (void *)(list).items, (list).count, \
                                                        sizeof(typeof(*(list).items))),            \
   (list).items[(list).count++] = (item))
void *rp_reserve_item(RpArena *arena, void *items, uint32_t count, size_t item_bytes);

// A new list with the items of `first` followed by those of `second`.
#define RP_CONCATENATE(arena, first, second)                                                       \
  ((typeof(first)){(typeof((first).items))rp_concatenate(                                          \
                       arena, (void *)(first).items, (first).count, (void *)(second).items,        \
                       (second).count, sizeof(typeof(*(first).items))),                            \
                   (first).count + (second).count})
void *rp_concatenate(RpArena *arena, const void *first, size_t first_count, const void *second,
                     size_t second_count, size_t item_bytes);

// These return lists of one item.
RpVars rp_wrap_var(RpModule *module, RpVar *var);
RpAtoms rp_wrap_atom(RpModule *module, RpAtom atom);
RpBindings rp_wrap_binding(RpModule *module, RpBinding *binding);
RpAtoms rp_make_atoms(RpModule *module, RpVars vars);
RpAtoms rp_copy_atoms(RpModule *module, RpAtoms atoms);
// A new variable for each representation.
RpVars rp_make_vars(RpModule *module, const char *name, const char *reps);
// New variables with the same names and representations.
RpVars rp_copy_vars(RpModule *module, RpVars like);

RpExpr *rp_make_bind(RpModule *module, RpVars vars, RpExpr *bound, RpExpr *body);
RpExpr *rp_make_eval(RpModule *module, RpPosition position, RpAtom pointer);
RpExpr *rp_make_return(RpModule *module, RpPosition position, RpAtoms results);
RpExpr *rp_make_call(RpModule *module, RpPosition position, RpAtom function, RpAtoms args);
RpExpr *rp_make_jump(RpModule *module, RpPosition position, RpVar *join, RpAtoms args);
// Returns the single result `value`.
RpExpr *rp_make_result(RpModule *module, RpPosition position, RpAtom value);
// Binds `var` to the single result of `bound` around `body`.
RpExpr *rp_bind_var(RpModule *module, RpVar *var, RpExpr *bound, RpExpr *body);
// A join point with a new variable.
RpBinding *rp_make_join(RpModule *module, const char *name, RpPosition position, RpVars params,
                        RpExpr *body);
// Jumps to `join` with the results of `bound`.
RpExpr *rp_forward_results(RpModule *module, RpExpr *bound, const RpBinding *join);
// `kind` is RP_EXPR_LET or RP_EXPR_JOIN. The binding does not refer to itself.
RpExpr *rp_make_scope(RpModule *module, RpExprKind kind, RpBinding *binding, RpExpr *body);
// Binds `params` to `args` around `body`.
RpExpr *rp_make_entry(RpModule *module, RpPosition position, RpVars params, RpAtoms args,
                      RpExpr *body);
// A switch whose only alternative is `constructor`.
RpExpr *rp_make_match(RpModule *module, RpPosition position, RpAtom head,
                      const RpConstructor *constructor, RpVars fields, RpExpr *body);
// Binds `var` to a new object around `body`.
RpExpr *rp_make_construction(RpModule *module, RpVar *var, const RpConstructor *constructor,
                             RpAtoms fields, RpExpr *body);
// The result has a copy of `args`.
RpExpr *rp_make_primop(RpModule *module, RpPosition position, RpPrimopId primop, RpAtoms args);
// Continues with `no` if `word` is 0, and otherwise with `yes`.
RpExpr *rp_make_if(RpModule *module, RpAtom word, RpExpr *yes, RpExpr *no);
// Continues with `no` if the primop returns 0, and otherwise with `yes`.
RpExpr *rp_make_test(RpModule *module, RpPosition position, RpPrimopId primop, RpAtoms args,
                     RpExpr *yes, RpExpr *no);
// Binds the variable of `thunk` to its value, which is computed before `body`.
RpExpr *rp_evaluate_in_place(RpModule *module, const RpBinding *thunk, RpExpr *body);
// Moves the leading lets of a CAF's `code`, which may be NULL, to the top level. A CAF runs once,
// so a thunk that it allocates can be a CAF too.
void rp_hoist_lets(RpModule *module, const RpExpr *code);
// Moves the parameters and body of `function` to a new worker, and makes `function` call it.
RpBinding *rp_split_off_worker(RpModule *module, RpBinding *function);

// For the profiler, gives `position` to the calls and captures in `body` that come from another
// module: Note [Sites in packages].
void rp_attribute_calls(const RpModule *module, RpPosition position, RpExpr *body);
