// Builds pure operations. Floating-point results stay bit-exact: Note [Exact floating point].
#include <float.h>
#include <stdckdint.h>

#include "stg/machine/build.h"

// The largest offset from a symbol that every relocation can encode.
constexpr int64_t MAX_ADDRESS_OFFSET = 1 << 20;

static bool is_commutative(RpOpcode opcode) {
  return opcode == RP_OP_ADD || opcode == RP_OP_MULTIPLY || opcode == RP_OP_AND ||
         opcode == RP_OP_OR || opcode == RP_OP_XOR;
}

// Returns false if `opcode` is not folded here.
static bool fold_binary(RpOpcode opcode, uint64_t left, uint64_t right, uint64_t *result) {
  unsigned count = right & 63;
  switch (opcode) {
  case RP_OP_ADD:
    return *result = left + right, true;
  case RP_OP_MULTIPLY:
    return *result = left * right, true;
  case RP_OP_MULTIPLY_HIGH:
    return *result = (uint64_t)((__int128)(int64_t)left * (int64_t)right >> 64), true;
  case RP_OP_MULTIPLY_HIGH_UNSIGNED:
    return *result = (uint64_t)((unsigned __int128)left * right >> 64), true;
  case RP_OP_AND:
    return *result = left & right, true;
  case RP_OP_OR:
    return *result = left | right, true;
  case RP_OP_XOR:
    return *result = left ^ right, true;
  case RP_OP_SHIFT_LEFT:
    return *result = left << count, true;
  case RP_OP_SHIFT_RIGHT:
    return *result = left >> count, true;
  case RP_OP_SHIFT_RIGHT_SIGNED:
    return *result = (uint64_t)((int64_t)left >> count), true;
  case RP_OP_ROTATE_RIGHT:
    return *result = left >> count | left << (-count & 63), true;
  default:
    return false;
  }
}

static RpValue *simplify_sum(RpBuilder *builder, RpValue *left, int64_t right) {
  if (left->opcode == RP_OP_ADDRESS && !rp_may_be_in_shared_library(left->label) &&
      right > -MAX_ADDRESS_OFFSET && right < MAX_ADDRESS_OFFSET &&
      ABS(left->offset + right) < MAX_ADDRESS_OFFSET)
    return rp_make_address(builder, left->label, left->offset + right);
  if (left->opcode == RP_OP_ADD && rp_is_constant(left->operands[1]) &&
      !rp_is_sp_or_hp(left->operands[0]))
    return rp_build_with_constant(builder, RP_OP_ADD, left->operands[0],
                                  left->operands[1]->bits + (uint64_t)right);
  return right || rp_is_sp_or_hp(left) ? nullptr : left;
}

static RpValue *simplify_division(RpBuilder *builder, RpOpcode opcode, RpValue *left,
                                  uint64_t right) {
  if (opcode == RP_OP_REMAINDER_UNSIGNED && __builtin_popcountg(right) == 1)
    return rp_build_with_constant(builder, RP_OP_AND, left, right - 1);
  RpValue *quotient = rp_divide_by_constant(builder, left, right, opcode <= RP_OP_REMAINDER);
  if (!quotient || opcode == RP_OP_DIVIDE || opcode == RP_OP_DIVIDE_UNSIGNED)
    return quotient;
  return rp_build_binary(builder, RP_OP_SUBTRACT, left,
                         rp_build_with_constant(builder, RP_OP_MULTIPLY, quotient, right));
}

// Returns NULL if no simplification applies.
static RpValue *simplify_with_constant(RpBuilder *builder, RpOpcode opcode, RpValue *left,
                                       uint64_t right) {
  uint64_t result;
  if (rp_is_constant(left) && fold_binary(opcode, left->bits, right, &result))
    return rp_make_constant(builder, result);
  switch (opcode) {
  case RP_OP_ADD:
    return simplify_sum(builder, left, (int64_t)right);
  case RP_OP_SUBTRACT:
    return rp_build_with_constant(builder, RP_OP_ADD, left, -right);
  case RP_OP_MULTIPLY:
    if (__builtin_popcountg(right) == 1)
      return rp_build_with_constant(builder, RP_OP_SHIFT_LEFT, left, __builtin_ctzg(right));
    return right ? nullptr : rp_make_constant(builder, 0);
  case RP_OP_DIVIDE ... RP_OP_REMAINDER_UNSIGNED:
    return simplify_division(builder, opcode, left, right);
  case RP_OP_AND:
    if (right == UINT64_MAX || (left->opcode == RP_OP_COMPARE && right & 1))
      return left;
    if (right == UINT32_MAX)
      return rp_build_extend(builder, RP_ACCESS_UINT32, left);
    return right ? nullptr : rp_make_constant(builder, 0);
  case RP_OP_OR ... RP_OP_ROTATE_RIGHT:
    return right ? nullptr : left;
  default:
    return nullptr;
  }
}

// Returns the exact reciprocal of `value` if it is a floating-point power of two, and otherwise
// NULL.
static RpValue *find_reciprocal(RpBuilder *builder, const RpValue *value) {
  if (value->opcode != RP_OP_CONSTANT || !rp_is_float_type(value->type))
    return nullptr;
  unsigned fraction_width = value->type == RP_TYPE_FLOAT ? FLT_MANT_DIG - 1 : DBL_MANT_DIG - 1;
  uint64_t bias = value->type == RP_TYPE_FLOAT ? FLT_MAX_EXP - 1 : DBL_MAX_EXP - 1;
  uint64_t exponent = value->bits >> fraction_width;
  if (value->bits != exponent << fraction_width || !exponent || exponent >= 2 * bias)
    return nullptr;
  return rp_make_typed_constant(builder, value->type, (2 * bias - exponent) << fraction_width);
}

RpValue *rp_build_binary(RpBuilder *builder, RpOpcode opcode, RpValue *left, RpValue *right) {
  RpValue *reciprocal = opcode == RP_OP_DIVIDE ? find_reciprocal(builder, right) : nullptr;
  if (reciprocal)
    return rp_build_binary(builder, RP_OP_MULTIPLY, left, reciprocal);
  if (rp_is_constant(left) && !rp_is_constant(right) && is_commutative(opcode))
    return rp_build_binary(builder, opcode, right, left);
  RpValue *simplified =
      rp_is_constant(right) ? simplify_with_constant(builder, opcode, left, right->bits) : nullptr;
  return simplified ? simplified
                    : rp_add_instruction(builder, opcode, left->type, RP_VALUES(left, right));
}

RpValue *rp_build_with_constant(RpBuilder *builder, RpOpcode opcode, RpValue *left,
                                uint64_t right) {
  return rp_build_binary(builder, opcode, left, rp_make_constant(builder, right));
}

RpValue *rp_build_offset(RpBuilder *builder, RpValue *base, int64_t offset) {
  return rp_build_with_constant(builder, RP_OP_ADD, base, (uint64_t)offset);
}

RpValue *rp_build_unary(RpBuilder *builder, RpOpcode opcode, RpMachineType type, RpValue *operand) {
  if (opcode == RP_OP_NEGATE && rp_is_constant(operand))
    return rp_make_constant(builder, -operand->bits);
  if (opcode == RP_OP_BIT_CAST && operand->type == type)
    return operand;
  if (opcode == RP_OP_BIT_CAST && operand->opcode == RP_OP_CONSTANT)
    return rp_make_typed_constant(builder, type,
                                  type == RP_TYPE_FLOAT ? (uint32_t)operand->bits : operand->bits);
  return rp_add_instruction(builder, opcode, type, &operand, 1);
}

RpValue *rp_build_extend(RpBuilder *builder, RpAccess access, RpValue *operand) {
  bool is_extended = (operand->opcode == RP_OP_LOAD || operand->opcode == RP_OP_EXTEND) &&
                     operand->access == access;
  if (access >= RP_ACCESS_WORD || is_extended || operand->opcode == RP_OP_COMPARE)
    return operand;
  if (rp_is_constant(operand)) {
    unsigned unused_bits = 64 - (8U << rp_get_access_scale(access));
    return rp_build_with_constant(
        builder, access % 2 ? RP_OP_SHIFT_RIGHT : RP_OP_SHIFT_RIGHT_SIGNED,
        rp_make_constant(builder, operand->bits << unused_bits), unused_bits);
  }
  RpValue *value = rp_add_instruction(builder, RP_OP_EXTEND, RP_TYPE_WORD, &operand, 1);
  value->access = access;
  return value;
}

bool rp_is_narrow(const RpValue *value) {
  switch (value->opcode) {
  case RP_OP_CONSTANT:
    return value->offset >= INT32_MIN && value->offset <= UINT32_MAX;
  case RP_OP_LOAD:
  case RP_OP_EXTEND:
    return value->access < RP_ACCESS_WORD;
  case RP_OP_AND:
    return rp_is_constant(value->operands[1]) && value->operands[1]->bits <= UINT32_MAX;
  default:
    return value->opcode == RP_OP_COMPARE;
  }
}

// ---- Comparisons

static bool evaluate_condition(RpCondition condition, uint64_t left, uint64_t right) {
  int64_t a = (int64_t)left;
  int64_t b = (int64_t)right;
  int64_t unused;
  const bool results[] = {
      [RP_IF_EQUAL] = (a == b),
      [RP_IF_NOT_EQUAL] = (a != b),
      [RP_IF_LESS] = (a < b),
      [RP_IF_LESS_OR_EQUAL] = (a <= b),
      [RP_IF_GREATER] = (a > b),
      [RP_IF_GREATER_OR_EQUAL] = (a >= b),
      [RP_IF_BELOW] = (left < right),
      [RP_IF_BELOW_OR_EQUAL] = (left <= right),
      [RP_IF_ABOVE] = (left > right),
      [RP_IF_ABOVE_OR_EQUAL] = (left >= right),
      [RP_IF_ADD_OVERFLOWS] = ckd_add(&unused, a, b),
      [RP_IF_SUBTRACT_OVERFLOWS] = ckd_sub(&unused, a, b),
      [RP_IF_MULTIPLY_OVERFLOWS] = ckd_mul(&unused, a, b),
  };
  return results[condition];
}

// Returns the equivalent of `condition` for swapped operands.
static RpCondition mirror_condition(RpCondition condition) {
  if (condition < RP_IF_LESS)
    return condition;
  return (RpCondition)(RP_IF_LESS + ((condition - RP_IF_LESS) ^ 2));
}

// Returns the negation of `condition`. Valid only for word operands.
static RpCondition negate_condition(RpCondition condition) {
  if (condition < RP_IF_LESS)
    return (RpCondition)(condition ^ 1);
  return (RpCondition)(RP_IF_LESS + ((condition - RP_IF_LESS) ^ 3));
}

// Simplifies a comparison of the 0-or-1 result of `inner` with the constant `right`. Returns NULL
// if no simplification applies.
static RpValue *simplify_truth_test(RpBuilder *builder, RpCondition condition, RpValue *inner,
                                    uint64_t right) {
  bool if_true = evaluate_condition(condition, 1, right);
  if (if_true == evaluate_condition(condition, 0, right))
    return rp_make_constant(builder, if_true);
  if (if_true)
    return inner;
  if (inner->condition >= RP_IF_ADD_OVERFLOWS || inner->operands[0]->type != RP_TYPE_WORD)
    return nullptr;
  return rp_build_compare(builder, negate_condition(inner->condition), inner->operands[0],
                          inner->operands[1]);
}

RpValue *rp_build_compare(RpBuilder *builder, RpCondition condition, RpValue *left,
                          RpValue *right) {
  if (rp_is_constant(left) && rp_is_constant(right))
    return rp_make_constant(builder, evaluate_condition(condition, left->bits, right->bits));
  if (rp_is_constant(left) && condition < RP_IF_ADD_OVERFLOWS)
    return rp_build_compare(builder, mirror_condition(condition), right, left);
  RpValue *value = left->opcode == RP_OP_COMPARE && rp_is_constant(right)
                       ? simplify_truth_test(builder, condition, left, right->bits)
                       : nullptr;
  if (!value) {
    value = rp_add_instruction(builder, RP_OP_COMPARE, RP_TYPE_WORD, RP_VALUES(left, right));
    value->condition = condition;
  }
  return value;
}

RpValue *rp_compare_constant(RpBuilder *builder, RpCondition condition, RpValue *left,
                             uint64_t right) {
  return rp_build_compare(builder, condition, left, rp_make_constant(builder, right));
}
