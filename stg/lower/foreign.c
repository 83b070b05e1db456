#include "stg/lower/foreign.h"

#include <string.h>

#include "reprise/base/safe_call.h"
#include "stg/lower/checks.h"
#include "stg/lower/objects.h"

RpAccess rp_get_c_type_access(RpCType type) {
  switch (type) {
  case RP_C_INT8 ... RP_C_INT32:
    return (RpAccess)(RP_ACCESS_INT8 + 2 * (type - RP_C_INT8));
  case RP_C_UINT8 ... RP_C_UINT32:
    return (RpAccess)(RP_ACCESS_UINT8 + 2 * (type - RP_C_UINT8));
  case RP_C_FLOAT:
    return RP_ACCESS_FLOAT;
  default:
    return type == RP_C_DOUBLE ? RP_ACCESS_DOUBLE : RP_ACCESS_WORD;
  }
}

void rp_check_foreign_arguments(RpLowerer *lowerer, const RpExpr *call, RpValue *const *arguments) {
  const RpForeign *foreign = call->foreign;
  if (!foreign->symbol)
    rp_check_arguments(lowerer, call->position, "not_null", foreign->name, arguments, 1);
  for (size_t i = 0; foreign->c_params && foreign->params[i]; i++) {
    if (foreign->c_params[i] != RP_C_BYTES)
      continue;
    rp_check_object_kind(lowerer, call->position, arguments[i], RP_BYTE_ARRAY, "byte array");
    if (foreign->style == RP_FOREIGN_SAFE)
      rp_check_arguments(lowerer, call->position, "pinned", foreign->name, &arguments[i], 1);
  }
}

// A narrow integer is passed extended to a word, which suits the ABIs of 64-bit Linux.
static RpValue *lower_argument(RpBuilder *builder, RpCType type, RpValue *argument) {
  if (type == RP_C_OBJECTS)
    return RP_CALL_RUNTIME(builder, RP_TYPE_WORD, "rp_copy_element_addresses", &rp_cap_operand,
                           argument);
  if (type == RP_C_BYTES)
    return rp_build_offset(builder, argument, RP_OFFSET_OF(RpByteArray, bytes) - RP_TAG_OTHER);
  return rp_build_extend(builder, rp_get_c_type_access(type), argument);
}

// Returns the callee, followed by the arguments as C receives them.
static RpValue **lower_operands(RpLowerer *lowerer, const RpForeign *foreign,
                                RpValue *const *arguments) {
  RpBuilder *builder = lowerer->builder;
  RpValue **operands = RP_NEW(lowerer->arena, RpValue *, 1 + strlen(foreign->params));
  RpValue **next = operands + 1;
  for (size_t i = foreign->symbol ? 0 : 1; foreign->params[i]; i++)
    *next++ = lower_argument(builder, foreign->c_params[i], arguments[i]);
  operands[0] =
      foreign->symbol
          ? rp_make_address(builder,
                            rp_get_label(lowerer->machine, foreign->symbol, RP_LINK_FOREIGN), 0)
          : arguments[0];
  return operands;
}

// Returns the extended result, or NULL.
static RpValue *build_call(RpBuilder *builder, const RpForeign *foreign, RpValue **operands) {
  RpAccess access = rp_get_c_type_access(foreign->c_result);
  bool has_result = foreign->c_result != RP_C_VOID;
  RpValue *call =
      rp_build_call(builder, has_result ? rp_get_access_type(access) : RP_TYPE_VOID, operands[0],
                    operands + 1, (uint32_t)strlen(foreign->params) - !foreign->symbol);
  call->is_ordered = foreign->style == RP_FOREIGN_SAFE;
  return has_result ? rp_build_extend(builder, access, call) : nullptr;
}

RpValue *rp_lower_unsafe_call(RpLowerer *lowerer, const RpForeign *foreign,
                              RpValue *const *arguments) {
  RpBuilder *builder = lowerer->builder;
  RpValue *result = build_call(builder, foreign, lower_operands(lowerer, foreign, arguments));
  for (size_t i = 0; foreign->params[i]; i++)
    if (foreign->c_params[i] == RP_C_OBJECTS)
      RP_CALL_RUNTIME(builder, RP_TYPE_VOID, "rp_free_element_addresses", &rp_cap_operand);
  return result;
}

// A collection may run during the call, so a stable pointer keeps each array argument alive.
// Another task may use the capability until `has_slow_return` has been tested, so no value may be
// spilled in that interval. The task is therefore held in hp, which is free: Note [Safe calls].
void rp_lower_safe_call(RpLowerer *lowerer, const RpForeign *foreign, RpValue *const *arguments) {
  RpBuilder *builder = lowerer->builder;
  uint32_t retained_count = 0;
  for (size_t i = 0; foreign->params[i]; i++) {
    if (foreign->c_params[i] < RP_C_BYTES)
      continue;
    RP_CALL_RUNTIME(builder, RP_TYPE_VOID, "rp_retain_argument", &rp_cap_operand, arguments[i]);
    retained_count++;
  }
  RpValue **operands = lower_operands(lowerer, foreign, arguments);
  rp_save_sp_and_hp(builder);
  rp_build_set_hp(builder, RP_LOAD_CAP(builder, task), 0);
  RpValue *result = build_call(builder, foreign, operands);
  if (!retained_count) {
    RpBlock *slow_path =
        rp_branch_if(builder,
                     rp_mark_volatile(RP_LOAD_FIELD(builder, RpForeignStatus, has_slow_return,
                                                    &rp_hp_operand, 0)),
                     RP_FREQUENCY_RARE);
    rp_restore_sp_and_hp(builder);
    rp_build_return(builder, &result, result != nullptr);
    rp_enter_block(builder, slow_path);
  }
  rp_jump_to_runtime(
      builder, "rp_finish_safe_call",
      RP_VALUES(result ?: rp_make_constant(builder, 0), rp_make_constant(builder, retained_count)));
}
