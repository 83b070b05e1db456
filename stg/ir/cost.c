#include "stg/ir/cost.h"

#include "stg/ir/query.h"

enum { MAX_CHEAP_STEPS = 56, MAX_TOTAL_STEPS = 12, MAX_REPEATABLE_SIZE = 48 };

typedef struct Estimate {
  RpCost cost;
  uint32_t cheap_step_count; // the steps that dynamic speculation can reach, on all paths
  bool is_checked;
  bool is_abandoned;       // whether a step that is not cheap precedes the current one
  bool is_delayed;         // whether the current step is inside a nested closure
  const RpBinding *callee; // the one function that repeatable code may call
} Estimate;

static bool is_cheap_operation(const RpExpr *operation) {
  return rp_has_trait(operation, RP_TRAIT_CHEAP) || rp_has_trait(operation, RP_TRAIT_DIVIDES);
}

// An embedded runtime would never find a CAF evaluated: Note [CAFs].
static bool evaluates_local(const RpExpr *expr) {
  return expr->kind == RP_EXPR_EVAL && expr->head.kind == RP_ATOM_VAR && !expr->head.var->module;
}

bool rp_can_speculate(const RpExpr *step) {
  switch (step->kind) {
  case RP_EXPR_LET:
    return step->bindings.count == 1 && step->bindings.items[0]->kind == RP_BINDING_CONSTRUCTOR;
  case RP_EXPR_JOIN:
    return !step->recursive;
  case RP_EXPR_BIND:
    return is_cheap_operation(step->bound) ||
           (evaluates_local(step->bound) && step->vars.count == 1);
  case RP_EXPR_RETURN:
    return step->args.count == 1 && rp_rep_is_pointer(rp_get_rep(step->args.items[0]));
  case RP_EXPR_SWITCH:
  case RP_EXPR_JUMP:
    return true;
  default:
    return evaluates_local(step);
  }
}

bool rp_switch_needs_type_check(const RpExpr *match) {
  RP_FOR_EACH(alternative, match->alternatives) {
    if (alternative.fields.count && !rp_has_box_layout(alternative.constructor))
      return true;
  }
  return false;
}

static bool is_total_operation(const RpExpr *operation) {
  if (!rp_has_trait(operation, RP_TRAIT_DIVIDES))
    return is_cheap_operation(operation) && !rp_primop_has_guard(operation->primop);
  RpAtom divisor = operation->args.items[operation->args.count - 1];
  return divisor.kind == RP_ATOM_WORD && (int64_t)divisor.word > 0;
}

static bool is_total_step(const RpExpr *step, bool is_checked) {
  if (step->kind == RP_EXPR_BIND)
    return is_total_operation(step->bound);
  if (step->kind != RP_EXPR_SWITCH)
    return step->kind == RP_EXPR_EVAL || (step->kind != RP_EXPR_JOIN && rp_can_speculate(step));
  const RpConstructor *only =
      step->alternatives.count == 1 ? step->alternatives.items->constructor : nullptr;
  return only && rp_is_record(only) && !is_checked && !rp_switch_needs_type_check(step);
}

static void add_cost(RpExpr **slot, void *context);

static bool is_repeatable_operation(Estimate *estimate, const RpExpr *operation) {
  RpBinding *callee = rp_get_callee(operation);
  if (operation->kind == RP_EXPR_CALL && (!callee || estimate->callee))
    return callee && callee == estimate->callee && estimate->is_delayed;
  if (!callee)
    return !operation->recursive && operation->kind != RP_EXPR_EVAL &&
           operation->kind != RP_EXPR_FOREIGN &&
           (!rp_get_applied_primop(operation) || operation->primop->style == RP_STYLE_PURE);
  Estimate inner = {.cost.is_repeatable = rp_is_small(callee->body, MAX_REPEATABLE_SIZE),
                    .is_abandoned = true,
                    .callee = estimate->callee = callee};
  add_cost(&callee->body, &inner);
  return inner.cost.is_repeatable;
}

static void add_cost(RpExpr **slot, void *context) {
  Estimate *estimate = context;
  RpCost *cost = &estimate->cost;
  RpExpr *step = *slot;
  bool was_abandoned = estimate->is_abandoned, was_delayed = estimate->is_delayed;
  if ((was_abandoned && !cost->is_repeatable) || estimate->cheap_step_count > MAX_CHEAP_STEPS)
    return;
  cost->is_total &= is_total_step(step, estimate->is_checked);
  cost->is_repeatable =
      cost->is_repeatable && is_repeatable_operation(estimate, rp_get_first_step(step));
  estimate->is_abandoned |= !rp_can_speculate(step);
  cost->is_cheap &= !estimate->is_abandoned;
  if (!estimate->is_abandoned) {
    estimate->cheap_step_count += 1 + (step->kind == RP_EXPR_SWITCH ? step->alternatives.count : 0);
    cost->has_cheap_path |= step->kind == RP_EXPR_RETURN || step->kind == RP_EXPR_EVAL;
  }
  if (step->kind == RP_EXPR_LET) {
    estimate->is_delayed = true;
    rp_visit_bodies(step->bindings, add_cost, estimate);
    estimate->is_delayed = was_delayed;
  }
  if (step->kind == RP_EXPR_LET || step->kind == RP_EXPR_BIND)
    add_cost(&step->body, estimate);
  else
    rp_visit_children(step, add_cost, estimate);
  estimate->is_abandoned = was_abandoned;
}

RpCost rp_estimate_cost(const RpExpr *body, bool is_checked) {
  Estimate estimate = {.cost = {.is_cheap = true,
                                .is_total = true,
                                .is_repeatable = rp_is_small(body, MAX_REPEATABLE_SIZE)},
                       .is_checked = is_checked};
  add_cost((RpExpr **)&body, &estimate);
  // The walk has stopped at the limit, so nothing is known of the remaining steps.
  if (estimate.cheap_step_count > MAX_CHEAP_STEPS)
    return (RpCost){0};
  estimate.cost.is_total &= estimate.cheap_step_count <= MAX_TOTAL_STEPS;
  return estimate.cost;
}
