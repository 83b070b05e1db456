#include "stg/lower/checks.h"

#include "reprise/thread/concurrent.h"
#include "stg/ir/box.h"
#include "stg/lower/data.h"
#include "stg/lower/layout.h"
#include "stg/lower/names.h"
#include "stg/lower/objects.h"

// ---- Failures

// Ends the block with `function(cap, callers, position, first, second)`, which does not return.
static void emit_failure(RpLowerer *lowerer, const char *function, RpPosition position,
                         RpValue *first, RpValue *second) {
  RpBuilder *builder = lowerer->builder;
  if (lowerer->unit->speculation) {
    rp_build_jump(builder, lowerer->unit->speculation->failure, nullptr);
    return;
  }
  RP_CALL_RUNTIME(builder, RP_TYPE_VOID, function, &rp_cap_operand, rp_get_caller_frames(lowerer),
                  rp_make_position(lowerer, position), first, second);
  rp_build_unreachable(builder);
}

// Calls emit_failure in `block`, and then continues in the current block.
static void emit_failure_in_block(RpLowerer *lowerer, RpBlock *block, const char *function,
                                  RpPosition position, RpValue *first, RpValue *second) {
  RpBuilder saved_builder = *lowerer->builder;
  rp_enter_block(lowerer->builder, block);
  emit_failure(lowerer, function, position, first, second);
  *lowerer->builder = saved_builder;
}

void rp_fail_with_message(RpLowerer *lowerer, RpPosition position, const char *message) {
  emit_failure(lowerer, "rp_fail_check", position, rp_make_string(lowerer->builder, "%s"),
               rp_make_string(lowerer->builder, message));
}

void rp_fail_to_match(RpLowerer *lowerer, RpPosition position, RpValue *value) {
  if (value)
    emit_failure(lowerer, "rp_fail_match", position, value, rp_make_constant(lowerer->builder, 0));
  else
    rp_fail_with_message(lowerer, position, "no alternative matches");
}

// ---- Values

void rp_check_type(RpLowerer *lowerer, RpPosition position, RpValue *value,
                   const RpDataType *type) {
  RpBlock *mismatch = rp_new_block(lowerer->builder, RP_FREQUENCY_RARE);
  RpValue *info = rp_make_data_address(lowerer, rp_get_type_info(lowerer, type));
  rp_require_type(lowerer->builder, value, info, rp_find_type_box(type), mismatch);
  emit_failure_in_block(lowerer, mismatch, "rp_fail_type", position, value, info);
}

void rp_check_object_kind(RpLowerer *lowerer, RpPosition position, RpValue *value, RpKind kind,
                          const char *kind_name) {
  RpBlock *mismatch = rp_new_block(lowerer->builder, RP_FREQUENCY_RARE);
  rp_require_kind(lowerer->builder, value, kind, mismatch);
  const char *article = kind_name[0] == 'a' || kind_name[0] == 'M' ? "an" : "a";
  emit_failure_in_block(
      lowerer, mismatch, "rp_fail_value", position, value,
      rp_make_string(lowerer->builder, RP_TEXT(lowerer, "%s %s", article, kind_name)));
}

void rp_check_in_transaction(RpLowerer *lowerer, RpPosition position, const char *operation_name) {
  RpBuilder *builder = lowerer->builder;
  RpBlock *outside =
      rp_branch_if(builder,
                   rp_compare_constant(builder, RP_IF_EQUAL,
                                       RP_LOAD_CAP(builder, transaction.scope), RP_NO_SCOPE),
                   RP_FREQUENCY_RARE);
  emit_failure_in_block(lowerer, outside, "rp_fail_outside_transaction", position,
                        rp_make_string(builder, operation_name), rp_make_constant(builder, 0));
}

// ---- Guards

static void require_index(RpBuilder *builder, RpValue *index, RpValue *count, RpBlock *slow_path) {
  rp_jump_unless(builder, rp_build_compare(builder, RP_IF_BELOW, index, count), slow_path);
}

static void require_constructor(RpBuilder *builder, RpValue *value, RpBlock *slow_path) {
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  rp_jump_if(builder, rp_build_is_immediate(builder, value), done);
  RpValue *kind = RP_LOAD_FIELD(builder, RpInfo, kind, rp_build_header(builder, value), 0);
  rp_jump_if(builder, rp_compare_constant(builder, RP_IF_NOT_EQUAL, kind, RP_CONSTRUCTOR),
             slow_path);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}

// Jumps to `slow_path` unless `guard` certainly holds. Returns false if `guard` has no inline test.
static bool emit_inline_guard(RpBuilder *builder, const char *guard, RpValue *const *arguments,
                              RpBlock *slow_path) {
  static const char element_prefix[] = "element";
  if (g_str_equal(guard, "divisor") || g_str_equal(guard, "not_null")) {
    rp_jump_unless(builder, arguments[guard[0] == 'd'], slow_path);
  } else if (g_str_equal(guard, "array_index")) {
    require_index(builder, arguments[1],
                  RP_LOAD_FIELD(builder, RpArray, count, arguments[0], RP_TAG_OTHER), slow_path);
  } else if (g_str_has_prefix(guard, element_prefix)) {
    RpValue *size = RP_LOAD_FIELD(builder, RpByteArray, size_bytes, arguments[0], RP_TAG_OTHER);
    require_index(
        builder, arguments[1],
        rp_build_with_constant(builder, RP_OP_DIVIDE_UNSIGNED, size,
                               (uint64_t)g_ascii_digit_value(guard[sizeof element_prefix - 1])),
        slow_path);
  } else if (g_str_equal(guard, "constructor") || g_str_equal(guard, "not_action")) {
    require_constructor(builder, arguments[0], slow_path);
  } else {
    return false;
  }
  return true;
}

void rp_check_arguments(RpLowerer *lowerer, RpPosition position, const char *guard,
                        const char *operation_name, RpValue *const *arguments, uint32_t count) {
  RpBuilder *builder = lowerer->builder;
  RpBlock *slow_path = rp_new_block(builder, RP_FREQUENCY_RARE);
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  if (emit_inline_guard(builder, guard, arguments, slow_path)) {
    rp_build_jump(builder, done, nullptr);
    rp_enter_block(builder, slow_path);
  }
  RpValue *message = rp_build_call(
      builder, RP_TYPE_WORD,
      rp_make_runtime_address(builder, RP_TEXT(lowerer, "rp_guard_%s", guard)), arguments, count);
  emit_failure_in_block(lowerer, rp_branch_if(builder, message, RP_FREQUENCY_RARE), "rp_fail_guard",
                        position, rp_make_string(builder, operation_name), message);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}

// ---- Results

void rp_check_result_reps(RpLowerer *lowerer, RpPosition position, const char *reps) {
  RpBuilder *builder = lowerer->builder;
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  RpValue *expected = rp_make_string(builder, reps);
  RpBlock *different = rp_branch_if(
      builder,
      rp_build_compare(builder, RP_IF_NOT_EQUAL, RP_LOAD_CAP(builder, result_reps), expected),
      RP_FREQUENCY_RARE);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, different);
  RP_CALL_RUNTIME(builder, RP_TYPE_VOID, "rp_compare_results", &rp_cap_operand,
                  rp_get_caller_frames(lowerer), expected, rp_make_position(lowerer, position));
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}

void rp_set_result_reps(RpLowerer *lowerer, const char *reps) {
  RP_STORE_CAP(lowerer->builder, result_reps, rp_make_string(lowerer->builder, reps));
}

void rp_check_statement_result(RpLowerer *lowerer, RpPosition position, RpValue *first_result) {
  RpBuilder *builder = lowerer->builder;
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  rp_jump_if(builder, RP_LOAD_CAP(builder, result_reps), done);
  rp_check_arguments(lowerer, position, "not_action", "discardResult#", &first_result, 1);
  // A safepoint reruns the return point without the discarded result.
  rp_set_result_reps(lowerer, "");
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}
