// The run-time checks of reprise/eval/check.h. Under dynamic speculation, a failed check abandons
// the speculation instead of reporting an error.
#pragma once

#include "stg/lower/lowerer.h"

// Both functions terminate the current block. `value` is NULL for an unboxed scrutinee.
void rp_fail_with_message(RpLowerer *lowerer, RpPosition position, const char *message);
void rp_fail_to_match(RpLowerer *lowerer, RpPosition position, RpValue *value);

void rp_check_type(RpLowerer *lowerer, RpPosition position, RpValue *value, const RpDataType *type);
// `kind_name` describes `kind` in the error message.
void rp_check_object_kind(RpLowerer *lowerer, RpPosition position, RpValue *value, RpKind kind,
                          const char *kind_name);
// Calls rp_guard_`guard`, unless an inline test proves the arguments valid. `operation_name` is for
// the error message.
void rp_check_arguments(RpLowerer *lowerer, RpPosition position, const char *guard,
                        const char *operation_name, RpValue *const *arguments, uint32_t count);
void rp_check_in_transaction(RpLowerer *lowerer, RpPosition position, const char *operation_name);

// Note [Checking results]. `reps` is NULL for a single pointer result.
void rp_check_result_reps(RpLowerer *lowerer, RpPosition position, const char *reps);
void rp_set_result_reps(RpLowerer *lowerer, const char *reps);
// Checks the return point of a statement, which accepts any results except a single action.
void rp_check_statement_result(RpLowerer *lowerer, RpPosition position, RpValue *first_result);
