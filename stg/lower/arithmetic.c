// The primops on integers, addresses and floating-point numbers: Note [Lowering primops].
#include "stg/lower/objects.h"
#include "stg/lower/operation.h"

// A narrow integer is kept extended to a word. So it compares as a word does, and only the
// operations that can leave its range need primops of their own.
static void set_narrowed_result(RpOperation *operation, RpValue *result) {
  operation->results[0] = rp_build_extend(operation->builder, operation->row->access, result);
}

static RpValue *apply_binary(RpOperation *operation, RpOpcode opcode) {
  return rp_build_binary(operation->builder, opcode, operation->arguments[0],
                         operation->arguments[1]);
}

static RpMachineType get_result_type(const RpOperation *operation) {
  return rp_get_rep_type(rp_get_operand_rep(operation->expr->primop->results[0]));
}

static void lower_identity(RpOperation *operation) {
  set_narrowed_result(operation, operation->arguments[0]);
}

static void lower_constant(RpOperation *operation) {
  operation->results[0] = rp_make_constant(operation->builder, (uint64_t)operation->row->code);
}

static void lower_unary(RpOperation *operation) {
  set_narrowed_result(operation,
                      rp_build_unary(operation->builder, operation->row->code,
                                     get_result_type(operation), operation->arguments[0]));
}

static void lower_binary(RpOperation *operation) {
  set_narrowed_result(operation, apply_binary(operation, operation->row->code));
}

static void lower_comparison(RpOperation *operation) {
  operation->results[0] = rp_build_compare(operation->builder, operation->row->code,
                                           operation->arguments[0], operation->arguments[1]);
}

static void lower_not(RpOperation *operation) {
  set_narrowed_result(operation, rp_build_with_constant(operation->builder, RP_OP_XOR,
                                                        operation->arguments[0], UINT64_MAX));
}

static void lower_quotient_and_remainder(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpValue *quotient = apply_binary(operation, operation->row->code);
  RpValue *product = rp_build_binary(builder, RP_OP_MULTIPLY, quotient, operation->arguments[1]);
  operation->results[1] =
      rp_build_binary(builder, RP_OP_SUBTRACT, operation->arguments[0], product);
  set_narrowed_result(operation, quotient);
}

// ---- Carries and double words

static void lower_with_overflow(RpOperation *operation) {
  RpCondition condition =
      operation->row->code == RP_OP_ADD ? RP_IF_ADD_OVERFLOWS : RP_IF_SUBTRACT_OVERFLOWS;
  operation->results[0] = apply_binary(operation, operation->row->code);
  operation->results[1] = rp_build_compare(operation->builder, condition, operation->arguments[0],
                                           operation->arguments[1]);
}

// `code` is the index of the carry among the results.
static void lower_add_with_carry(RpOperation *operation) {
  RpValue *sum = apply_binary(operation, RP_OP_ADD);
  operation->results[!operation->row->code] = sum;
  operation->results[operation->row->code] =
      rp_build_compare(operation->builder, RP_IF_BELOW, sum, operation->arguments[0]);
}

static void lower_subtract_with_borrow(RpOperation *operation) {
  operation->results[0] = apply_binary(operation, RP_OP_SUBTRACT);
  operation->results[1] = rp_build_compare(operation->builder, RP_IF_BELOW, operation->arguments[0],
                                           operation->arguments[1]);
}

static void lower_wide_product(RpOperation *operation) {
  RpValue **results = operation->results;
  if (operation->row->code == RP_OP_MULTIPLY_HIGH)
    *results++ = rp_build_compare(operation->builder, RP_IF_MULTIPLY_OVERFLOWS,
                                  operation->arguments[0], operation->arguments[1]);
  results[0] = apply_binary(operation, operation->row->code);
  results[1] = apply_binary(operation, RP_OP_MULTIPLY);
}

// ---- The low bits of a word

static void lower_bit_count(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpOpcode opcode = operation->row->code;
  unsigned width = 8U << rp_get_access_scale(operation->row->access);
  RpValue *bits = rp_build_extend(builder, operation->row->access, operation->arguments[0]);
  if (opcode == RP_OP_TRAILING_ZEROS && width < 64)
    bits = rp_build_with_constant(builder, RP_OP_OR, bits, (uint64_t)1 << width);
  RpValue *count = rp_build_unary(builder, opcode, RP_TYPE_WORD, bits);
  operation->results[0] =
      rp_build_offset(builder, count, opcode == RP_OP_LEADING_ZEROS ? (int64_t)width - 64 : 0);
}

static void lower_swap_bytes(RpOperation *operation) {
  RpValue *swapped =
      rp_build_unary(operation->builder, RP_OP_SWAP_BYTES, RP_TYPE_WORD, operation->arguments[0]);
  operation->results[0] =
      rp_build_with_constant(operation->builder, RP_OP_SHIFT_RIGHT, swapped,
                             64 - (8U << rp_get_access_scale(operation->row->access)));
}

// Note [Exact floating point]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~
// A result has the bits that the processor or libm gives at run time, as in GHC. So no
// floating-point operation is folded, reordered or fused, and libm functions get no special
// treatment. The C back end hides constants and callees from the C compiler, which would rewrite
// both.
static void lower_libm_call(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpValue *function = rp_make_address(
      builder, rp_get_label(builder->module, operation->row->symbol, RP_LINK_FOREIGN), 0);
  operation->results[0] = rp_build_call(builder, get_result_type(operation), function,
                                        operation->arguments, operation->expr->args.count);
}

// clang-format off
#define ROW(name, function, row_code) \
  {.c_name = (name), .lower = (function), .code = (row_code), .access = RP_ACCESS_WORD}
#define NARROW(name, function, row_code, width) \
  {.c_name = (name), .lower = (function), .code = (row_code), .access = RP_ACCESS_##width}

#define COMPARISONS(type, less, greater) \
  ROW(#type "_lt", lower_comparison, RP_IF_##less), \
  ROW(#type "_le", lower_comparison, RP_IF_##less##_OR_EQUAL), \
  ROW(#type "_gt", lower_comparison, RP_IF_##greater), \
  ROW(#type "_ge", lower_comparison, RP_IF_##greater##_OR_EQUAL)
#define EQUALITIES(type) \
  ROW(#type "_eq", lower_comparison, RP_IF_EQUAL), ROW(#type "_ne", lower_comparison, RP_IF_NOT_EQUAL)
#define RING_OPERATIONS(type, width) \
  NARROW(#type "_add", lower_binary, RP_OP_ADD, width), \
  NARROW(#type "_subtract", lower_binary, RP_OP_SUBTRACT, width), \
  NARROW(#type "_multiply", lower_binary, RP_OP_MULTIPLY, width)
#define SIGNED_OPERATIONS(type, width) \
  NARROW(#type "_negate", lower_unary, RP_OP_NEGATE, width), \
  NARROW(#type "_quot", lower_binary, RP_OP_DIVIDE, width), \
  NARROW(#type "_quot_rem", lower_quotient_and_remainder, RP_OP_DIVIDE, width)
#define NARROW_INTEGERS(n) \
  RING_OPERATIONS(int##n, INT##n), RING_OPERATIONS(word##n, UINT##n), SIGNED_OPERATIONS(int##n, INT##n), \
  NARROW("word" #n "_not", lower_not, 0, UINT##n)
#define BIT_COUNTS(n, width) \
  NARROW("count_ones" #n, lower_bit_count, RP_OP_COUNT_ONES, width), \
  NARROW("leading_zeros" #n, lower_bit_count, RP_OP_LEADING_ZEROS, width), \
  NARROW("trailing_zeros" #n, lower_bit_count, RP_OP_TRAILING_ZEROS, width)
#define NARROWINGS(n) \
  NARROW("int" #n "_narrow", lower_identity, 0, INT##n), \
  NARROW("word" #n "_narrow", lower_identity, 0, UINT##n)
#define LIBM(name, function) \
  {.c_name = "double_" #name, .lower = lower_libm_call, .symbol = #function}, \
  {.c_name = "float_" #name, .lower = lower_libm_call, .symbol = #function "f"}
#define FLOAT_OPERATIONS(type) \
  RING_OPERATIONS(type, WORD), EQUALITIES(type), COMPARISONS(type, LESS, GREATER), \
  ROW(#type "_divide", lower_binary, RP_OP_DIVIDE), \
  ROW(#type "_negate", lower_unary, RP_OP_NEGATE), \
  ROW(#type "_fabs", lower_unary, RP_OP_ABSOLUTE), \
  ROW(#type "_sqrt", lower_unary, RP_OP_SQUARE_ROOT), \
  ROW("int_to_" #type, lower_unary, RP_OP_CONVERT), ROW(#type "_to_int", lower_unary, RP_OP_CONVERT), \
  ROW("bits_to_" #type, lower_unary, RP_OP_BIT_CAST), ROW(#type "_to_bits", lower_unary, RP_OP_BIT_CAST)

const RpPrimopRow rp_arithmetic_primops[] = {
    RING_OPERATIONS(word, WORD), SIGNED_OPERATIONS(int, WORD), NARROW_INTEGERS(8), NARROW_INTEGERS(16),
    NARROWINGS(8), NARROWINGS(16), NARROWINGS(32),
    EQUALITIES(word), COMPARISONS(word, BELOW, ABOVE), COMPARISONS(int, LESS, GREATER),
    ROW("word_identity", lower_identity, 0),
    ROW("int_rem", lower_binary, RP_OP_REMAINDER),
    ROW("word_quot", lower_binary, RP_OP_DIVIDE_UNSIGNED),
    ROW("word_rem", lower_binary, RP_OP_REMAINDER_UNSIGNED),
    ROW("word_quot_rem", lower_quotient_and_remainder, RP_OP_DIVIDE_UNSIGNED),

    ROW("int_add_overflow", lower_with_overflow, RP_OP_ADD),
    ROW("int_subtract_overflow", lower_with_overflow, RP_OP_SUBTRACT),
    ROW("int_multiply_overflows", lower_comparison, RP_IF_MULTIPLY_OVERFLOWS),
    ROW("int_multiply_wide", lower_wide_product, RP_OP_MULTIPLY_HIGH),
    ROW("word_multiply_wide", lower_wide_product, RP_OP_MULTIPLY_HIGH_UNSIGNED),
    ROW("word_add_carry", lower_add_with_carry, 1),
    ROW("word_add_wide", lower_add_with_carry, 0),
    ROW("word_subtract_borrow", lower_subtract_with_borrow, 0),

    ROW("word_and", lower_binary, RP_OP_AND),
    ROW("word_or", lower_binary, RP_OP_OR),
    ROW("word_xor", lower_binary, RP_OP_XOR),
    ROW("word_not", lower_not, 0),
    ROW("shift_left", lower_binary, RP_OP_SHIFT_LEFT),
    ROW("shift_right", lower_binary, RP_OP_SHIFT_RIGHT),
    ROW("shift_right_signed", lower_binary, RP_OP_SHIFT_RIGHT_SIGNED),
    BIT_COUNTS(8, UINT8), BIT_COUNTS(16, UINT16), BIT_COUNTS(32, UINT32), BIT_COUNTS(64, WORD),
    NARROW("swap_bytes16", lower_swap_bytes, 0, UINT16),
    NARROW("swap_bytes32", lower_swap_bytes, 0, UINT32),
    ROW("swap_bytes64", lower_swap_bytes, 0),

    EQUALITIES(address), COMPARISONS(address, BELOW, ABOVE),
    ROW("null_address", lower_constant, 0),
    ROW("address_add", lower_binary, RP_OP_ADD),
    ROW("address_subtract", lower_binary, RP_OP_SUBTRACT),
    ROW("address_rem", lower_binary, RP_OP_REMAINDER_UNSIGNED),
    ROW("address_to_word", lower_identity, 0),
    ROW("word_to_address", lower_identity, 0),

    // `seq` and `in_place` are effects, so the optimiser moves no later code before them.
    ROW("seq", lower_identity, 0),
    ROW("in_place", lower_identity, 0),
    ROW("object_to_address", lower_identity, 0),
    ROW("address_to_object", lower_identity, 0),
    ROW("same_object", lower_comparison, RP_IF_EQUAL),
    

    FLOAT_OPERATIONS(double), FLOAT_OPERATIONS(float),
    ROW("double_to_float", lower_unary, RP_OP_CONVERT),
    ROW("float_to_double", lower_unary, RP_OP_CONVERT),
    LIBM(power, pow), LIBM(exp, exp), LIBM(expm1, expm1), LIBM(log, log), LIBM(log1p, log1p),
    LIBM(sin, sin), LIBM(cos, cos), LIBM(tan, tan),
    LIBM(asin, asin), LIBM(acos, acos), LIBM(atan, atan),
    LIBM(sinh, sinh), LIBM(cosh, cosh), LIBM(tanh, tanh),
    LIBM(asinh, asinh), LIBM(acosh, acosh), LIBM(atanh, atanh),
    {},
};
// clang-format on
