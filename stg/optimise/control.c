// Makes explicit the code that follows a control primop: Note [Control primops]. For example,
// `control0# tag handler` becomes the capture followed by `handler k ()`, which can be inlined.
#include "stg/optimise/passes.h"

static RpExpr *make_continuation(RpModule *module, RpExpr *expr, char letter, RpAtom operand) {
  if (letter == RP_OPERAND_RETURNED)
    return rp_make_result(module, expr->position, operand);
  if (letter == RP_OPERAND_HANDLER)
    expr->vars = rp_wrap_var(module, rp_var_new(module, "k", RP_REP_EVALUATED));
  RpAtoms k = rp_make_atoms(module, expr->vars), unit = {&(RpAtom){.kind = RP_ATOM_VOID}, 1};
  return rp_make_call(module, expr->position, operand, RP_CONCATENATE(module->arena, k, unit));
}

static void lower_control(RpExpr **slot, void *module) {
  RpExpr *expr = *slot;
  rp_visit_children(expr, lower_control, module);
  if (expr->kind != RP_EXPR_PRIMOP || expr->primop->style != RP_STYLE_CONTROL)
    return;
  RpAtoms args = expr->args;
  expr->kind = RP_EXPR_CONTROL;
  expr->args.count = 0;
  for (uint32_t i = 0; i < args.count; i++) {
    char letter = expr->primop->arguments[i];
    if (rp_is_continuation_operand(letter))
      expr->body = make_continuation(module, expr, letter, args.items[i]);
    else
      expr->args.items[expr->args.count++] = args.items[i];
  }
}

void rp_lower_control(RpOptimiser *optimiser) {
  rp_visit_top_level(optimiser->module, lower_control, optimiser->module);
}
