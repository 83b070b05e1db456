#include "stg/lower/operation.h"

#include <string.h>

#include "stg/ir/query.h"
#include "stg/lower/checks.h"
#include "stg/lower/foreign.h"
#include "stg/lower/names.h"
#include "stg/lower/objects.h"
#include "stg/lower/profile.h"
#include "stg/lower/transfer.h"

static const RpPrimopRow *find_row(const RpPrimop *primop) {
  static GHashTable *rows_by_c_name;
  if (g_once_init_enter(&rows_by_c_name)) {
    const RpPrimopRow *tables[] = {rp_arithmetic_primops, rp_memory_primops, rp_control_primops,
                                   rp_continuation_primops};
    GHashTable *rows = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
      for (const RpPrimopRow *row = tables[i]; row->c_name; row++)
        g_hash_table_insert(rows, (void *)row->c_name, (void *)row);
    g_once_init_leave(&rows_by_c_name, rows);
  }
  return g_hash_table_lookup(rows_by_c_name, primop->c_name);
}

// ---- Checks

// What wraps the last argument, or NULL: Note [Located calls] in primops/located_call.h.
static const char *find_wrapper(const RpPrimop *primop) {
  switch (primop->id) {
  case RP_PRIM_fork:
  case RP_PRIM_fork_on:
  case RP_PRIM_make_weak:
    return "rp_wrap_located_action";
  case RP_PRIM_modify_mut_var:
    return "rp_wrap_located_function";
  case RP_PRIM_modify_mut_var_by_field:
    return "rp_wrap_located_record_function";
  default:
    return nullptr;
  }
}

static RpValue *get_cap_address(RpBuilder *builder, int64_t offset) {
  return rp_build_offset(builder, &rp_cap_operand, offset);
}

static void check_primop(RpOperation *operation) {
  RpLowerer *lowerer = operation->lowerer;
  RpBuilder *builder = operation->builder;
  const RpExpr *expr = operation->expr;
  const RpPrimop *primop = expr->primop;
  RpValue **argument = operation->arguments;
  for (const char *letter = primop->arguments; *letter; letter++) {
    if (g_ascii_isupper(*letter))
      rp_check_object_kind(lowerer, expr->position, *argument, rp_get_operand_kind(*letter),
                           rp_get_operand_name(*letter));
    argument += !rp_is_continuation_operand(*letter);
  }
  if (primop->trait == RP_TRAIT_TRANSACTS)
    rp_check_in_transaction(lowerer, expr->position, primop->name);
  const char *wrapper = find_wrapper(primop);
  if (wrapper) {
    rp_save_hp(builder);
    argument[-1] = RP_CALL_RUNTIME(builder, RP_TYPE_WORD, wrapper,
                                   get_cap_address(builder, RP_OFFSET_OF(RpCap, hp)), argument[-1],
                                   rp_make_position(lowerer, expr->position));
    rp_restore_hp(builder);
  }
  if (primop->style == RP_STYLE_CALL)
    RP_STORE_CAP(builder, source_position, rp_make_position(lowerer, expr->position));
}

RpOperation rp_begin_operation(RpLowerer *lowerer, const RpExpr *expr) {
  RpOperation operation = {.lowerer = lowerer,
                           .builder = lowerer->builder,
                           .expr = expr,
                           .arguments = rp_get_values(lowerer, expr->args)};
  bool checked = lowerer->options.checked;
  if (expr->kind == RP_EXPR_FOREIGN) {
    if (checked)
      rp_check_foreign_arguments(lowerer, expr, operation.arguments);
    return operation;
  }
  operation.row = find_row(expr->primop);
  if (checked)
    check_primop(&operation);
  if (rp_primop_has_guard(expr->primop) && (checked || lowerer->unit->speculation))
    rp_check_arguments(lowerer, expr->position, expr->primop->guard, expr->primop->name,
                       operation.arguments, expr->args.count);
  return operation;
}

// ---- C functions

static int64_t get_result_offset(uint32_t index) {
  return RP_OFFSET_OF(RpCap, registers) + index * RP_WORD_BYTES;
}

// The C function reads sp and hp from `cap`, and stores multiple results in cap->registers.
void rp_call_primop_function(RpOperation *operation) {
  RpLowerer *lowerer = operation->lowerer;
  RpBuilder *builder = operation->builder;
  const RpExpr *expr = operation->expr;
  const RpPrimop *primop = expr->primop;
  bool is_control = primop->style == RP_STYLE_CONTROL;
  bool allocates = primop->style >= RP_STYLE_SIZED;
  uint32_t result_count = is_control ? expr->vars.count : (uint32_t)strlen(primop->results);
  uint32_t stored_count = is_control || result_count > 1 ? result_count : 0;
  RpValue **arguments = RP_NEW(lowerer->arena, RpValue *, 3 + expr->args.count + stored_count);
  uint32_t count = 0;
  if (primop->style != RP_STYLE_PURE)
    arguments[count++] = &rp_cap_operand;
  if (is_control) {
    RP_STORE_CAP(builder, sp, &rp_sp_operand);
    arguments[count++] = get_cap_address(builder, RP_OFFSET_OF(RpCap, sp));
  }
  if (allocates) {
    rp_save_hp(builder);
    arguments[count++] = get_cap_address(builder, RP_OFFSET_OF(RpCap, hp));
  }
  for (uint32_t i = 0; i < expr->args.count; i++)
    arguments[count++] = operation->arguments[i];
  for (uint32_t i = 0; i < stored_count; i++)
    arguments[count++] = get_cap_address(builder, get_result_offset(i));

  RpMachineType type = RP_TYPE_VOID;
  if (is_control || result_count == 1)
    type = is_control ? RP_TYPE_WORD : rp_get_rep_type(rp_get_operand_rep(primop->results[0]));
  bool is_counted = operation->row && operation->row->is_counted && lowerer->module->profiled;
  RpValue *function = rp_make_runtime_address(
      builder, RP_TEXT(lowerer, is_counted ? "rp_profiled_%s" : "rp_prim_%s", primop->c_name));
  RpValue *result = rp_build_call(builder, type, function, arguments, count);
  for (uint32_t i = 0; i < stored_count; i++)
    operation->results[i] = rp_load_word(builder, &rp_cap_operand, get_result_offset(i));
  if (type != RP_TYPE_VOID)
    operation->results[stored_count] = result;
  if (is_control)
    rp_restore_sp_and_hp(builder);
  else if (allocates)
    rp_restore_hp(builder);
}

// ---- Whole operations

static void raise_unless_allocated(RpLowerer *lowerer, RpValue *object) {
  RpBuilder *builder = lowerer->builder;
  RpBlock *overflow = rp_branch_unless(builder, object, RP_FREQUENCY_RARE);
  RpBuilder saved_builder = *builder;
  rp_enter_block(builder, overflow);
  rp_pop_frame(lowerer);
  rp_jump_to_runtime(builder, "rp_raise_heap_overflow", nullptr, 0);
  *builder = saved_builder;
}

void rp_lower_inline_operation(RpLowerer *lowerer, const RpExpr *expr, RpVars results) {
  RpOperation operation = rp_begin_operation(lowerer, expr);
  if (expr->kind == RP_EXPR_FOREIGN) {
    operation.results[0] = rp_lower_unsafe_call(lowerer, expr->foreign, operation.arguments);
  } else {
    lowerer->unit->usage.allocates |= expr->primop->style >= RP_STYLE_SIZED;
    (operation.row ? operation.row->lower : rp_call_primop_function)(&operation);
    if (expr->primop->style == RP_STYLE_SIZED)
      raise_unless_allocated(lowerer, operation.results[0]);
  }
  for (uint32_t i = 0; i < results.count; i++)
    rp_define_variable(lowerer, results.items[i], operation.results[i]);
}

void rp_lower_out_of_line_operation(RpLowerer *lowerer, const RpExpr *expr, const RpTarget *next) {
  RpOperation operation = rp_begin_operation(lowerer, expr);
  rp_prepare_return(lowerer, next);
  if (expr->kind == RP_EXPR_FOREIGN && expr->foreign->style == RP_FOREIGN_SAFE) {
    rp_lower_safe_call(lowerer, expr->foreign, operation.arguments);
    return;
  }
  if (expr->kind != RP_EXPR_FOREIGN)
    rp_profile_control(lowerer, expr);
  const char *code = expr->kind == RP_EXPR_FOREIGN
                         ? expr->foreign->symbol
                         : RP_TEXT(lowerer, "rp_prim_%s", expr->primop->c_name);
  rp_jump_to_runtime(lowerer->builder, code, operation.arguments, expr->args.count);
}
