#include "stg/lower/join.h"

#include "stg/ir/query.h"
#include "stg/lower/unit.h"

static RpSavePolicy choose_save_policy(const RpExpr *expr, const RpBinding *join) {
  if (!expr->recursive)
    return RP_SAVE_WITH_FEWEST_MOVES;
  // In a loop that makes calls, the loop-invariant variables stay in their slots.
  return join->reach == RP_REACH_CALL ? RP_SAVE_PARAMS_FIRST : RP_SAVE_FOR_LOOP;
}

static void lower_join_unit(RpLowerer *lowerer, const RpBinding *join, bool is_loop) {
  RpTarget *target = g_hash_table_lookup(lowerer->joins, join);
  rp_begin_unit(lowerer, target, join->position);
  rp_lower_expr(lowerer, join->body);
  if (!is_loop) {
    target->usage = rp_end_unit(lowerer);
    return;
  }
  uint32_t stack_words = lowerer->unit->usage.stack_words - lowerer->unit->frame_words;
  rp_begin_checks(lowerer);
  rp_check_limits(lowerer, target, stack_words, true);
  rp_end_unit(lowerer);
  rp_add_resume_entry(lowerer, target, join->position, stack_words);
}

static void lower_join_units(RpLowerer *lowerer, const RpExpr *expr) {
  RP_FOR_EACH(join, expr->bindings) {
    RpTarget target = rp_new_target(
        lowerer, rp_plan_layout(lowerer, join->params, join->free, choose_save_policy(expr, join)));
    target.block->is_loop_header = expr->recursive;
    // Cache the expanded set, so that a chain of join points is not traversed again at each jump.
    join->free = target.layout.live;
    g_hash_table_insert(lowerer->joins, join,
                        rp_arena_copy(lowerer->arena, &target, sizeof target));
  }
  RP_FOR_EACH(join, expr->bindings) {
    lower_join_unit(lowerer, join, expr->recursive);
  }
}

static bool is_plain_block(const RpLowerer *lowerer, const RpBinding *join) {
  return join->reach == RP_REACH_DIRECT || lowerer->unit->speculation;
}

const RpExpr *rp_lower_join(RpLowerer *lowerer, const RpExpr *expr) {
  const RpBinding *join = expr->bindings.items[0];
  if (!is_plain_block(lowerer, join)) {
    lower_join_units(lowerer, expr);
    return expr->body;
  }
  RpTarget target = {.block = rp_new_block_for_vars(lowerer, join->params)};
  g_hash_table_insert(lowerer->joins, (void *)join,
                      rp_arena_copy(lowerer->arena, &target, sizeof target));
  guint checkpoint = rp_checkpoint_locations(lowerer);
  rp_lower_expr(lowerer, expr->body);
  rp_restore_locations(lowerer, checkpoint);
  rp_enter_block(lowerer->builder, target.block);
  for (uint32_t i = 0; i < join->params.count; i++)
    rp_define_variable(lowerer, join->params.items[i], target.block->parameters[i]);
  return join->body;
}

void rp_lower_join_jump(RpLowerer *lowerer, const RpExpr *jump) {
  const RpTarget *target = g_hash_table_lookup(lowerer->joins, jump->head.var->binding);
  if (target->block->is_closed)
    rp_jump_to_target(lowerer, target, jump->args);
  else
    rp_build_jump(lowerer->builder, target->block, rp_get_values(lowerer, jump->args));
}

bool rp_is_loop(RpLowerer *lowerer, const RpBinding *join) {
  const RpTarget *target = g_hash_table_lookup(lowerer->joins, join);
  return target && target->block->is_loop_header;
}
