#include "testsuite/backend/oracle.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef union Bits {
  uint64_t word;
  uint32_t half;
  double as_double;
  float as_float;
} Bits;

static uint64_t pack_double(double value) {
  return (Bits){.as_double = value}.word;
}

static uint64_t pack_float(float value) {
  return (Bits){.as_float = value}.half;
}

static double unpack_double(uint64_t word) {
  return (Bits){.word = word}.as_double;
}

static float unpack_float(uint64_t word) {
  return (Bits){.half = (uint32_t)word}.as_float;
}

// ---- Operands

// clang-format off
// The bounds of each width and of immediates, shift counts, the factors of lea, and divisors with
// each kind of reciprocal.
static const int64_t edge_words[] = {
    0, 1, 2, 3, 5, 7, 9, 10, 32, 63, 64, 65, 127, 128, 255, 256, 641, 0x7fff, 0x8000, 0xffff,
    INT32_MAX, 0x80000000, UINT32_MAX, 0x100000000, 0x20000000000001, 0x4000000000000000, INT64_MAX,
    -1, -2, -3, -7, -128, -129, -0x8000, INT32_MIN, INT32_MIN - 1LL, INT64_MIN + 1, INT64_MIN,
};
static const double edge_reals[] = {
    0.0, -0.0, 1, -1, 0.5, -1.5, 2, 8, 0.1, 0x1p31, 0x1p63, -0x1p63, 0x1.8p63, 0x1p64,
    FLT_MAX, FLT_TRUE_MIN, DBL_MAX, DBL_MIN, -DBL_TRUE_MIN, INFINITY, -INFINITY, NAN, -NAN,
};
// clang-format on

static bool is_real(char rep) {
  return rep == 'f' || rep == 'd';
}

size_t count_edge_values(char rep) {
  return is_real(rep) ? COUNT_OF(edge_reals) : COUNT_OF(edge_words);
}

static uint64_t hash_word(uint64_t word) {
  for (int round = 0; round < 3; round++)
    word = (word ^ word >> 29) * 0x9e3779b97f4a7c15;
  return word;
}

uint64_t get_operand_bits(char rep, uint64_t index) {
  bool is_edge = index < count_edge_values(rep);
  int64_t random = (int64_t)hash_word(index) >> (hash_word(~index) >> 58);
  if (!is_real(rep))
    return (uint64_t)(is_edge ? edge_words[index] : random);
  double value = is_edge ? edge_reals[index] : (double)random / 1000;
  return rep == 'f' ? pack_float((float)value) : pack_double(value);
}

const void *make_operand_array(char rep, size_t count) {
  static uint64_t words[256];
  static uint32_t floats[COUNT_OF(words)];
  for (size_t i = 0; i < count && i < COUNT_OF(words); i++)
    floats[i] = (uint32_t)(words[i] = get_operand_bits(rep, i));
  return rep == 'f' ? (const void *)floats : words;
}

// ---- Integers

typedef unsigned __int128 DoubleWord;

#define A (operands.items[0])
#define B (operands.items[1])
#define C (operands.items[2])
// In 128 bits no operation on two words overflows.
#define SIGNED_A ((__int128)(int64_t)A)
#define SIGNED_B ((__int128)(int64_t)B)
#define DEFINE(name, ...)                                                                          \
  static Words compute_##name([[maybe_unused]] Words operands) {                                   \
    return (Words){{__VA_ARGS__}};                                                                 \
  }

static bool overflows(__int128 value) {
  return value < INT64_MIN || value > INT64_MAX;
}

static uint64_t count_ones(uint64_t word, int width) {
  uint64_t count = 0;
  for (int i = 0; i < width; i++)
    count += word >> i & 1;
  return count;
}

static uint64_t count_trailing_zeros(uint64_t word, int width) {
  int count = 0;
  while (count < width && !(word >> count & 1))
    count++;
  return count;
}

// Reverses the order of the groups of `group` bits in the low `width` bits.
static uint64_t reverse_groups(uint64_t word, int width, int group) {
  uint64_t result = 0;
  for (int i = 0; i < width; i += group)
    result = result << group | (word >> i & ((1U << group) - 1));
  return result;
}

static uint64_t deposit_bits(uint64_t word, uint64_t mask, int width) {
  uint64_t result = 0;
  for (int i = 0; i < width; i++)
    result |= (mask >> i & word >> count_ones(mask, i) & 1) << i;
  return result;
}

static uint64_t extract_bits(uint64_t word, uint64_t mask, int width) {
  uint64_t result = 0;
  for (int i = 0; i < width; i++)
    result |= ((mask & word) >> i & 1) << count_ones(mask, i);
  return result;
}

// clang-format off
#define DEFINE_EQUALITY(type, left, right) \
  DEFINE(type##_eq, (left) == (right)) DEFINE(type##_ne, (left) != (right))
#define DEFINE_ORDER(type, left, right) \
  DEFINE(type##_lt, (left) < (right)) DEFINE(type##_le, (left) <= (right)) \
  DEFINE(type##_gt, (left) > (right)) DEFINE(type##_ge, (left) >= (right))
#define DEFINE_RING(type, result) \
  DEFINE(type##_add, (result)(A + B)) DEFINE(type##_subtract, (result)(A - B)) \
  DEFINE(type##_multiply, (result)(A * B))
#define DEFINE_SIGNED(type, result) \
  DEFINE(type##_negate, (result)-A) DEFINE(type##_quot, (result)(SIGNED_A / SIGNED_B)) \
  DEFINE(type##_quot_rem, (result)(SIGNED_A / SIGNED_B), SIGNED_A % SIGNED_B)
#define DEFINE_NARROW(n) \
  DEFINE_RING(int##n, int##n##_t) DEFINE_RING(word##n, uint##n##_t) \
  DEFINE_SIGNED(int##n, int##n##_t) DEFINE(word##n##_not, (uint##n##_t)~A)
#define DEFINE_NARROWING(n) \
  DEFINE(int##n##_narrow, (int##n##_t)A) DEFINE(word##n##_narrow, (uint##n##_t)A)
#define DEFINE_LOW_BITS(n) \
  DEFINE(count_ones##n, count_ones(A, n)) \
  DEFINE(leading_zeros##n, count_trailing_zeros(reverse_groups(A, n, 1), n)) \
  DEFINE(trailing_zeros##n, count_trailing_zeros(A, n)) \
  DEFINE(reverse_bits##n, reverse_groups(A, n, 1)) \
  DEFINE(deposit_bits##n, deposit_bits(A, B, n)) DEFINE(extract_bits##n, extract_bits(A, B, n))

DEFINE_RING(word, uint64_t) DEFINE_SIGNED(int, int64_t) DEFINE_NARROW(8) DEFINE_NARROW(16)
DEFINE_NARROWING(8) DEFINE_NARROWING(16) DEFINE_NARROWING(32)
DEFINE_LOW_BITS(8) DEFINE_LOW_BITS(16) DEFINE_LOW_BITS(32) DEFINE_LOW_BITS(64)
DEFINE_EQUALITY(word, A, B) DEFINE_ORDER(word, A, B) DEFINE_ORDER(int, SIGNED_A, SIGNED_B)
DEFINE(word_identity, A)
DEFINE(int_rem, SIGNED_A % SIGNED_B)
DEFINE(word_quot, A / B) DEFINE(word_rem, A % B) DEFINE(word_quot_rem, A / B, A % B)
DEFINE(word_quot_rem_wide, ((DoubleWord)A << 64 | B) / C, ((DoubleWord)A << 64 | B) % C)
DEFINE(int_add_overflow, A + B, overflows(SIGNED_A + SIGNED_B))
DEFINE(int_subtract_overflow, A - B, overflows(SIGNED_A - SIGNED_B))
DEFINE(int_multiply_overflows, overflows(SIGNED_A * SIGNED_B))
DEFINE(int_multiply_wide, overflows(SIGNED_A * SIGNED_B), (SIGNED_A * SIGNED_B) >> 64, (A * B))
DEFINE(word_add_carry, A + B, ((DoubleWord)A + B) >> 64)
DEFINE(word_add_wide, ((DoubleWord)A + B) >> 64, A + B)
DEFINE(word_subtract_borrow, A - B, A < B)
DEFINE(word_multiply_wide, ((DoubleWord)A * B) >> 64, (A * B))
DEFINE(word_and, (A & B)) DEFINE(word_or, A | B) DEFINE(word_xor, A ^ B) DEFINE(word_not, ~A)
DEFINE(shift_left, A << B % 64) DEFINE(shift_right, A >> B % 64)
DEFINE(shift_right_signed, SIGNED_A >> B % 64)
DEFINE(swap_bytes16, reverse_groups(A, 16, 8)) DEFINE(swap_bytes32, reverse_groups(A, 32, 8))
DEFINE(swap_bytes64, reverse_groups(A, 64, 8))

DEFINE_EQUALITY(address, A, B) DEFINE_ORDER(address, A, B)
DEFINE(null_address, 0) DEFINE(address_to_word, A) DEFINE(word_to_address, A)
DEFINE(address_add, A + B) DEFINE(address_subtract, A - B) DEFINE(address_rem, A % B)
    // clang-format on

    // ---- Floating point

    static uint64_t truncate_to_int(double value) {
  return fabs(value) < 0x1p63 ? (int64_t)value : INT64_MIN;
}

static uint64_t truncate_to_word(double value) {
  return value >= 0 && value < 0x1p64 ? (uint64_t)value : truncate_to_int(value);
}

// An infinity or NaN is decoded as if its exponent were an ordinary one.
static Words decode_real(double value, int precision, int max_exponent) {
  int exponent = max_exponent + 1;
  double fraction =
      isfinite(value) ? frexp(value, &exponent) : copysign(isnan(value) ? 0.75 : 0.5, value);
  return (Words){{(int64_t)ldexp(fraction, precision), value == 0 ? 0 : exponent - precision}};
}

static Words compute_double_decode(Words operands) {
  return decode_real(unpack_double(A), DBL_MANT_DIG, DBL_MAX_EXP);
}

static Words compute_float_decode(Words operands) {
  return decode_real(unpack_float(A), FLT_MANT_DIG, FLT_MAX_EXP);
}

static Words compute_double_decode_halves(Words operands) {
  Words decoded = decode_real(fabs(unpack_double(A)), DBL_MANT_DIG, DBL_MAX_EXP);
  return (Words){
      {A >> 63 ? -1 : 1, decoded.items[0] >> 32, (uint32_t)decoded.items[0], decoded.items[1]}};
}

// clang-format off
#define DEFINE_OPERATOR(type, name, operator) \
  DEFINE(type##_##name, pack_##type(unpack_##type(A) operator unpack_##type(B)))
#define DEFINE_FUNCTION(name) \
  DEFINE(double_##name, pack_double(name(unpack_double(A)))) \
  DEFINE(float_##name, pack_float(name##f(unpack_float(A))))
#define DEFINE_REAL(type, power, bits) \
  DEFINE_OPERATOR(type, add, +) DEFINE_OPERATOR(type, subtract, -) \
  DEFINE_OPERATOR(type, multiply, *) DEFINE_OPERATOR(type, divide, /) \
  DEFINE_EQUALITY(type, unpack_##type(A), unpack_##type(B)) \
  DEFINE_ORDER(type, unpack_##type(A), unpack_##type(B)) \
  DEFINE(type##_power, pack_##type(power(unpack_##type(A), unpack_##type(B)))) \
  DEFINE(type##_negate, pack_##type(-unpack_##type(A))) \
  DEFINE(int_to_##type, pack_##type((type)(int64_t)A)) DEFINE(word_to_##type, pack_##type((type)A)) \
  DEFINE(type##_to_int, truncate_to_int(unpack_##type(A))) \
  DEFINE(type##_to_word, truncate_to_word(unpack_##type(A))) \
  DEFINE(type##_to_bits, A) DEFINE(bits_to_##type, (bits)A)

DEFINE_REAL(double, pow, uint64_t) DEFINE_REAL(float, powf, uint32_t)
DEFINE(double_to_float, pack_float((float)unpack_double(A)))
DEFINE(float_to_double, pack_double(unpack_float(A)))
DEFINE_FUNCTION(fabs) DEFINE_FUNCTION(sqrt)
DEFINE_FUNCTION(exp) DEFINE_FUNCTION(expm1) DEFINE_FUNCTION(log) DEFINE_FUNCTION(log1p)
DEFINE_FUNCTION(sin) DEFINE_FUNCTION(cos) DEFINE_FUNCTION(tan)
DEFINE_FUNCTION(asin) DEFINE_FUNCTION(acos) DEFINE_FUNCTION(atan)
DEFINE_FUNCTION(sinh) DEFINE_FUNCTION(cosh) DEFINE_FUNCTION(tanh)
DEFINE_FUNCTION(asinh) DEFINE_FUNCTION(acosh) DEFINE_FUNCTION(atanh)

// ---- The table. A new primop in these families fails to compile until it has a definition above.

#define RP_FAMILY(title)
#define RP_SYNONYM RP_PRIMOP
#define RP_PRIMOP(name, c_name, arguments, results, style, trait, guard, doc) \
  IF_##style(IF_##guard({name, #c_name, arguments, results, #guard, compute_##c_name},))
// Effects and loads are left out.
#define IF_PURE(...) __VA_ARGS__
#define IF_EFFECT(...)
#define IF_none IF_PURE
#define IF_divisor IF_PURE
#define IF_wide_divisor IF_PURE
#define IF_address_divisor IF_PURE
#define IF_not_null IF_EFFECT

const Primop primops[] = {
#include "primops/table/integer.def"
#include "primops/table/floating.def"
#include "primops/table/address.def"
};
// clang-format on

const size_t primop_count = COUNT_OF(primops);

// ---- Checks

static bool is_checked[COUNT_OF(primops)];

static Words get_operands(const Primop *primop, Words indices) {
  Words operands = {};
  for (size_t i = 0; primop->arguments[i]; i++)
    operands.items[i] = get_operand_bits(primop->arguments[i], indices.items[i]);
  return operands;
}

bool passes_guard(size_t primop_index, uint64_t first, uint64_t second, uint64_t third) {
  const Primop *primop = &primops[primop_index];
  Words operands = get_operands(primop, (Words){{first, second, third}});
  return !strcmp(primop->guard, "wide_divisor") ? A < C : B != 0;
}

static bool is_nan(char rep, uint64_t bits) {
  return is_real(rep) && isnan(rep == 'f' ? unpack_float(bits) : unpack_double(bits));
}

static void print_words(const char *title, Words words, const char *reps) {
  printf("%s", title);
  for (size_t i = 0; reps[i]; i++)
    printf(" %#" PRIx64, words.items[i]);
}

void check_results(size_t primop_index, const char *form, uint64_t first, uint64_t second,
                   uint64_t third, uint64_t result0, uint64_t result1, uint64_t result2,
                   uint64_t result3) {
  const Primop *primop = &primops[primop_index];
  Words operands = get_operands(primop, (Words){{first, second, third}});
  Words expected = primop->compute(operands);
  Words actual = {{result0, result1, result2, result3}};
  is_checked[primop_index] = true;
  // Of two NaNs, C may return either.
  char rep = primop->results[0];
  if (!memcmp(&expected, &actual, sizeof actual) ||
      (is_nan(rep, A) && is_nan(rep, B) && is_nan(rep, result0)))
    return;
  print_words(primop->name, operands, primop->arguments);
  printf(" (%s)", form);
  print_words(": expected", expected, primop->results);
  print_words(", got", actual, primop->results);
  printf("\n");
}

void print_coverage() {
  size_t unchecked_count = 0;
  for (size_t i = 0; i < primop_count; i++) {
    bool has_checked_alias = false;
    for (size_t j = 0; j < primop_count; j++)
      has_checked_alias |= is_checked[j] && !strcmp(primops[i].c_name, primops[j].c_name);
    unchecked_count += !has_checked_alias;
  }
  printf("%zu primops were not checked\n", unchecked_count);
}
