// Tag inference. Marks the call results and parameters that Note [Constant propagation] finds to be
// evaluated, so that their tags are not tested. A call whose continuation only evaluates and
// returns the result becomes a tail call.
#include "stg/optimise/analysis/sccp.h"
#include "stg/optimise/analysis/usage.h"

typedef struct Marker {
  RpSccp *sccp;
  RpUsage *usage;
  RpOptimiser *optimiser;
} Marker;

static bool is_evaluated(RpKnownValue value) {
  return value.kind != RP_NO_VALUE && !value.lazy;
}

static void mark_vars(Marker *marker, RpVars vars) {
  RP_FOR_EACH(var, vars) {
    if (var->rep == RP_REP_POINTER && is_evaluated(rp_get_var_value(marker->sccp, var))) {
      var->rep = RP_REP_EVALUATED;
      marker->optimiser->changes |= RP_OPT_EVALUATED;
    }
  }
}

static void mark_params(Marker *marker, RpBindings group) {
  RP_FOR_EACH(binding, group) {
    if (!rp_escapes(marker->usage, binding))
      mark_vars(marker, binding->params);
  }
}

// Whether the code does nothing but return the variable.
static bool only_returns(const RpExpr *expr, const RpVar *var) {
  if (expr->args.count != 1 || rp_get_var(expr->args.items[0]) != var)
    return false;
  const RpBinding *join = expr->kind == RP_EXPR_JUMP ? expr->head.var->binding : nullptr;
  return join
             ? join->body->kind == RP_EXPR_RETURN && only_returns(join->body, join->params.items[0])
             : expr->kind == RP_EXPR_RETURN;
}

static void mark_expr(RpExpr **slot, void *context) {
  Marker *marker = context;
  RpExpr *expr = *slot;
  if (rp_is_scope(expr))
    mark_params(marker, expr->bindings);
  if (expr->kind == RP_EXPR_BIND)
    mark_vars(marker, expr->vars);
  expr->tagged = is_evaluated(rp_get_leaf_value(marker->sccp, expr));
  rp_visit_children(expr, mark_expr, context);
  if (expr->kind == RP_EXPR_BIND && expr->bound->tagged && expr->bound->kind == RP_EXPR_CALL &&
      expr->vars.count == 1 && rp_rep_is_pointer(expr->vars.items[0]->rep) &&
      only_returns(expr->body, expr->vars.items[0])) {
    *slot = expr->bound;
    marker->optimiser->changes |= RP_OPT_EVALUATED;
  }
}

void rp_infer_tags(RpOptimiser *optimiser) {
  g_autofree RpUsage *usage = rp_count_usage(optimiser);
  Marker marker = {rp_run_sccp(optimiser, nullptr, nullptr), usage, optimiser};
  mark_params(&marker, rp_get_top_level(optimiser->module));
  rp_visit_top_level(optimiser->module, mark_expr, &marker);
}
