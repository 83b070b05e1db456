// Note [Fast paths]
// ~~~~~~~~~~~~~~~~~
// An Integer is nearly always small, but an operation on it is too large to inline. So the
// unfolding of such an operation has only the cheap paths for the constructor that is an immediate.
// Each other path becomes a call of the whole function with `is_slow_path`, which passes treat as
// unknown. This is partial inlining, and is sound because the path has had no effect yet.
#include "stg/ir/box.h"
#include "stg/ir/cost.h"
#include "stg/optimise/unfoldings/codec.h"

enum { MAX_FUNCTION_SIZE = 5000 };

typedef struct Pruner {
  RpModule *module;
  const RpBinding *copy;
  RpVar *function;
  bool tests_box; // whether a switch separates an immediate from the rest of its type
  bool returns;
} Pruner;

static RpExpr *make_slow_path(const Pruner *pruner, RpPosition position) {
  RpExpr *call = rp_make_call(pruner->module, position, rp_make_atom(pruner->function),
                              rp_make_atoms(pruner->module, pruner->copy->params));
  call->is_slow_path = true;
  return call;
}

static void prune_box_switch(Pruner *pruner, RpExpr *match) {
  const RpConstructor *first =
      match->alternatives.count ? match->alternatives.items->constructor : nullptr;
  if (!first || first->index || rp_is_record(first) || rp_find_type_box(first->type) == RP_NO_BOX ||
      !g_str_equal(first->type->module, pruner->module->name))
    return;
  pruner->tests_box = true;
  match->alternatives.count = 1;
  match->body = make_slow_path(pruner, match->position);
}

static void prune_expr(RpExpr **slot, void *context) {
  Pruner *pruner = context;
  RpExpr *step = *slot;
  if (step->kind == RP_EXPR_SWITCH)
    prune_box_switch(pruner, step);
  if (step->kind == RP_EXPR_RETURN || step->kind == RP_EXPR_EVAL)
    pruner->returns = true;
  else if (!rp_can_speculate(step))
    *slot = make_slow_path(pruner, step->position);
  else if (step->kind == RP_EXPR_LET || step->kind == RP_EXPR_BIND)
    prune_expr(&step->body, pruner);
  else
    rp_visit_children(step, prune_expr, pruner);
}

RpBinding *rp_extract_fast_path(RpModule *module, const RpBinding *function) {
  if (function->kind != RP_BINDING_FUNCTION || !rp_is_small(function->body, MAX_FUNCTION_SIZE))
    return nullptr;
  RpBinding *copy = rp_clone_binding(module, function);
  Pruner pruner = {module, copy, function->var, false, false};
  prune_expr(&copy->body, &pruner);
  copy->var = function->var;
  return pruner.tests_box && pruner.returns ? copy : nullptr;
}
