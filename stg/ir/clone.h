// Copying code.
#pragma once

#include "stg/ir/ir.h"

// Returns a copy of `expr` in which every variable that it binds is new.
RpExpr *rp_clone(RpModule *module, const RpExpr *expr);

// Returns a private copy of `binding` under a new variable, which the caller must put in scope.
// Recursive references in the copy still refer to the original.
RpBinding *rp_clone_binding(RpModule *module, const RpBinding *binding);

// Like rp_clone_binding, but removes each parameter `i` for which `values[i]` is not NULL, and
// replaces its uses with that variable.
RpBinding *rp_clone_with_values(RpModule *module, const RpBinding *binding, RpVar *const *values);

// Returns code equivalent to `call`, which is a saturated call of `callee` or a jump to it.
RpExpr *rp_inline_call(RpModule *module, const RpBinding *callee, const RpExpr *call);

// Turns the top-level `thunk` into a copy of `object`, the top-level constructor that is its value.
void rp_replace_with_constructor(RpModule *module, RpBinding *thunk, const RpBinding *object);
