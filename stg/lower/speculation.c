#include "stg/lower/speculation.h"

#include "stg/ir/cost.h"
#include "stg/ir/query.h"
#include "stg/lower/closure.h"
#include "stg/lower/layout.h"
#include "stg/lower/objects.h"
#include "stg/lower/switch.h"
#include "stg/lower/unit.h"

// Lowers `body` under `speculation`, and then continues in its failure block.
static void lower_speculatively(RpLowerer *lowerer, const RpDynamicSpeculation *speculation,
                                const RpExpr *body) {
  guint checkpoint = rp_checkpoint_locations(lowerer);
  RpCodeUnit *unit = lowerer->unit;
  const RpDynamicSpeculation *outer = unit->speculation;
  unit->speculation = speculation;
  rp_lower_expr(lowerer, body);
  unit->speculation = outer;
  rp_restore_locations(lowerer, checkpoint);
  rp_enter_block(lowerer->builder, speculation->failure);
}

void rp_lower_speculated_thunk(RpLowerer *lowerer, RpBindings thunk) {
  RpBuilder *builder = lowerer->builder;
  RpVar *var = thunk.items[0]->var;
  RpDynamicSpeculation speculation = {var, rp_new_merge_block(builder, RP_TYPE_WORD),
                                      rp_new_block(builder, RP_FREQUENCY_LOW)};
  guint checkpoint = rp_checkpoint_locations(lowerer);
  lower_speculatively(lowerer, &speculation, thunk.items[0]->body);
  rp_lower_allocation(lowerer, thunk);
  rp_build_merge(builder, speculation.success, rp_get_value(lowerer, rp_make_atom(var)));
  rp_restore_locations(lowerer, checkpoint);
  rp_define_variable(lowerer, var, rp_enter_block(builder, speculation.success));
}

const RpExpr *rp_lower_speculated_region(RpLowerer *lowerer, const RpExpr *region) {
  RpBinding *fallback = region->bindings.items[0];
  RpTarget target = {.block = rp_new_block(lowerer->builder, RP_FREQUENCY_LOW)};
  g_hash_table_insert(lowerer->joins, fallback,
                      rp_arena_copy(lowerer->arena, &target, sizeof target));
  lower_speculatively(lowerer, &(RpDynamicSpeculation){.failure = target.block}, region->body);
  return fallback->body;
}

static RpValue *require_value(RpLowerer *lowerer, RpAtom pointer) {
  return rp_require_value(lowerer->builder, rp_get_value(lowerer, pointer),
                          lowerer->unit->speculation->failure);
}

static bool is_captured(const RpBinding *thunk, const RpVar *var) {
  RP_FOR_EACH(captured, thunk->free) {
    if (captured == var)
      return true;
  }
  return false;
}

// Returns the value of the speculated thunk. An unevaluated field replaces the thunk that selects
// it, as it would after a collection. A captured variable must already be evaluated, because it
// might be a single-entry thunk, which must not become shared.
static RpValue *get_speculated_result(RpLowerer *lowerer, const RpExpr *tail) {
  if (tail->kind == RP_EXPR_RETURN)
    return rp_get_value(lowerer, tail->args.items[0]);
  return is_captured(lowerer->unit->speculation->thunk->binding, tail->head.var)
             ? require_value(lowerer, tail->head)
             : rp_get_value(lowerer, tail->head);
}

bool rp_lower_speculated_step(RpLowerer *lowerer, const RpExpr **step) {
  const RpDynamicSpeculation *speculation = lowerer->unit->speculation;
  const RpExpr *expr = *step;
  if (!(speculation->thunk ? rp_can_speculate : rp_can_speculate_in_region)(expr)) {
    rp_build_jump(lowerer->builder, speculation->failure, nullptr);
    *step = nullptr;
  } else if (speculation->thunk && (expr->kind == RP_EXPR_RETURN || expr->kind == RP_EXPR_EVAL)) {
    rp_build_merge(lowerer->builder, speculation->success, get_speculated_result(lowerer, expr));
    *step = nullptr;
  } else if (rp_get_eval_result(expr) && rp_find_unboxing(lowerer, expr)) {
    const RpAlternative *unboxing = rp_find_unboxing(lowerer, expr);
    RpValue *const *values = rp_require_box(
        lowerer->builder, rp_get_value(lowerer, expr->bound->head), speculation->failure);
    rp_define_variable(lowerer, expr->vars.items[0], values[0]);
    rp_define_variable(lowerer, unboxing->fields.items[0], values[1]);
    *step = unboxing->body;
  } else if (rp_get_eval_result(expr)) {
    rp_define_variable(lowerer, expr->vars.items[0], require_value(lowerer, expr->bound->head));
    *step = expr->body;
  }
  return *step != expr;
}
