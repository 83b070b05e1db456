#include "stg/lower/lower.h"

#include "stg/ir/query.h"
#include "stg/lower/checks.h"
#include "stg/lower/closure.h"
#include "stg/lower/data.h"
#include "stg/lower/interface.h"
#include "stg/lower/join.h"
#include "stg/lower/layout.h"
#include "stg/lower/operation.h"
#include "stg/lower/speculation.h"
#include "stg/lower/split_functions.h"
#include "stg/lower/switch.h"
#include "stg/lower/transfer.h"
#include "stg/util/components.h"
#include "stg/util/containers.h"

// Lowers one node. Returns the next expression of the same unit, or NULL.
static const RpExpr *lower_step(RpLowerer *lowerer, const RpExpr *expr) {
  lowerer->builder->position = &expr->position;
  if (lowerer->unit->speculation && rp_lower_speculated_step(lowerer, &expr))
    return expr;
  switch (expr->kind) {
  case RP_EXPR_LET:
    if (expr->is_speculative)
      rp_lower_speculated_thunk(lowerer, expr->bindings);
    else
      rp_lower_allocation(lowerer, expr->bindings);
    return expr->body;
  case RP_EXPR_JOIN:
    return (expr->is_speculative ? rp_lower_speculated_region : rp_lower_join)(lowerer, expr);
  case RP_EXPR_SWITCH:
    return rp_lower_switch(lowerer, expr);
  case RP_EXPR_BIND:
    if (rp_is_inline_operation(expr->bound)) {
      rp_lower_inline_operation(lowerer, expr->bound, expr->vars);
      return expr->body;
    }
    rp_lower_bind_with_frame(lowerer, expr);
    return nullptr;
  case RP_EXPR_JUMP:
    rp_lower_join_jump(lowerer, expr);
    return nullptr;
  case RP_EXPR_FAIL:
    rp_fail_with_message(lowerer, expr->position, expr->message);
    return nullptr;
  default:
    rp_lower_tail(lowerer, expr);
    return nullptr;
  }
}

void rp_lower_expr(RpLowerer *lowerer, const RpExpr *expr) {
  while (expr)
    expr = lower_step(lowerer, expr);
}

// Data comes first, so that code knows the tags of the module's own objects.
static void lower_definitions(RpLowerer *lowerer) {
  const RpModule *module = lowerer->module;
  for (guint i = 0; i < module->types->len; i++)
    rp_define_type(lowerer, module->types->pdata[i]);
  RP_FOR_EACH(binding, rp_get_top_level(module)) {
    rp_define_static_object(lowerer, binding);
    if (binding->exported && binding->kind == RP_BINDING_FUNCTION)
      g_hash_table_add(lowerer->export_names, (void *)binding->var->name);
  }
  RP_FOR_EACH(binding, rp_get_top_level(module)) {
    if (binding->body)
      rp_lower_top_level_code(lowerer, binding);
  }
  rp_define_interface(lowerer);
  rp_define_infos(lowerer);
}

RpMachineModule *rp_lower_module(RpModule *module, RpLoweringOptions options) {
  if (!rp_split_functions(module))
    return nullptr;
  RpArena *arena = module->arena;
  RpBuilder builder = {.module = rp_machine_module_new(arena)};
  g_autoptr(GArray) locations = g_array_new(false, true, sizeof(RpVarLocation));
  lower_definitions(&(RpLowerer){.module = module,
                                 .arena = arena,
                                 .options = options,
                                 .machine = builder.module,
                                 .builder = &builder,
                                 .closures = rp_arena_table_new(arena, nullptr, nullptr),
                                 .export_names = rp_arena_table_new(arena, g_str_hash, g_str_equal),
                                 .code_names = rp_arena_table_new(arena, g_str_hash, g_str_equal),
                                 .infos = rp_arena_list_new(arena),
                                 .locations = locations,
                                 .undo_log = rp_arena_array_new(arena, sizeof(RpVarLocation)),
                                 .joins = rp_arena_table_new(arena, nullptr, nullptr),
                                 .edges = rp_arena_array_new(arena, sizeof(RpEdge)),
                                 .nodes = rp_arena_list_new(arena),
                                 .global_nodes = rp_arena_table_new(arena, nullptr, nullptr)});
  return module->limit_error ? nullptr : builder.module;
}
