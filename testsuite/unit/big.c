// The big-integer primops against mpz: every pair of edge cases, and then seeded random operands.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "reprise/primops/limbs.h"
#include "rts/heap/heap.h"
#include "rts/runtime/parse_options.h"
#include "rts/runtime/runtime.h"
#include "testsuite/unit/tap.h"

enum { SEED = 20, RANDOM_ROUNDS = 1500 };

typedef struct TestCase {
  RpCap *cap;
  mpz_t x, y, expected;
  RpWord a, b;      // x and y
  RpWord bit_count; // also used as an exponent and to choose a base
  const char *first_failure;
} TestCase;

static RpWord convert_from_mpz(RpCap *cap, mpz_srcptr value) {
  RpLimbs limbs = {(mp_limb_t *)mpz_limbs_read(value), (mp_size_t)mpz_size(value),
                   mpz_sgn(value) < 0};
  return rp_finish_big(rp_copy_limbs(cap, limbs));
}

static void record_check(TestCase *c, const char *name, bool passed) {
  if (passed || c->first_failure)
    return;
  c->first_failure = name;
  gmp_fprintf(stderr, "# %s of %#Zx, %#Zx and %lu\n", name, c->x, c->y, c->bit_count);
}

static bool is_equal_to_mpz(RpWord integer, mpz_srcptr value) {
  RpLimbs limbs = rp_get_limbs(integer);
  return !rp_guard_big(integer) && limbs.negative == (mpz_sgn(value) < 0) &&
         (size_t)limbs.count == mpz_size(value) &&
         memcmp(limbs.data, mpz_limbs_read(value), mpz_size(value) * sizeof(mp_limb_t)) == 0;
}

// `actual` must equal the result of the mpz `function` on the remaining arguments.
#define CHECK_AGAINST_MPZ(actual, function, ...)                                                   \
  (function(c->expected, __VA_ARGS__),                                                             \
   record_check(c, #actual, is_equal_to_mpz(actual, c->expected)))
#define CHECK(condition) record_check(c, #condition, condition)

static int get_sign(int number) {
  return (number > 0) - (number < 0);
}

static void check_arithmetic(TestCase *c) {
  CHECK_AGAINST_MPZ(rp_big_add(c->cap, c->a, c->b), mpz_add, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_subtract(c->cap, c->a, c->b), mpz_sub, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_multiply(c->cap, c->a, c->b), mpz_mul, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_multiply(c->cap, c->a, c->a), mpz_mul, c->x, c->x);
  CHECK_AGAINST_MPZ(rp_big_negate(c->cap, c->a), mpz_neg, c->x);
  CHECK_AGAINST_MPZ(rp_big_power(c->cap, c->a, c->bit_count % 7), mpz_pow_ui, c->x,
                    c->bit_count % 7);
  CHECK((RpInt)rp_prim_big_compare(c->a, c->b) == get_sign(mpz_cmp(c->x, c->y)));
  CHECK((RpInt)rp_prim_big_sign(c->a) == mpz_sgn(c->x));
}

static void check_division(TestCase *c) {
  CHECK_AGAINST_MPZ(rp_big_gcd(c->cap, c->a, c->b), mpz_gcd, c->x, c->y);
  if (mpz_sgn(c->x) >= 0)
    CHECK_AGAINST_MPZ(rp_big_sqrt(c->cap, c->a), mpz_sqrt, c->x);
  CHECK(!rp_guard_big_divisor(c->a, c->b) == (mpz_sgn(c->y) != 0));
  if (!mpz_sgn(c->y))
    return;
  CHECK_AGAINST_MPZ(rp_big_quot(c->cap, c->a, c->b), mpz_tdiv_q, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_rem(c->cap, c->a, c->b), mpz_tdiv_r, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_div(c->cap, c->a, c->b), mpz_fdiv_q, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_mod(c->cap, c->a, c->b), mpz_fdiv_r, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_divide(c->cap, c->a, c->b, false).quotient, mpz_tdiv_q, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_divide(c->cap, c->a, c->b, false).remainder, mpz_tdiv_r, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_divide(c->cap, c->a, c->b, true).quotient, mpz_fdiv_q, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_divide(c->cap, c->a, c->b, true).remainder, mpz_fdiv_r, c->x, c->y);
  RpWord exponent = rp_new_single_limb_big(c->cap, false, c->bit_count);
  CHECK_AGAINST_MPZ(rp_big_power_mod(c->cap, c->a, exponent, c->b), mpz_powm_ui, c->x, c->bit_count,
                    c->y);
}

static void check_bits(TestCase *c) {
  CHECK_AGAINST_MPZ(rp_big_and(c->cap, c->a, c->b), mpz_and, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_or(c->cap, c->a, c->b), mpz_ior, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_xor(c->cap, c->a, c->b), mpz_xor, c->x, c->y);
  CHECK_AGAINST_MPZ(rp_big_shift_left(c->cap, c->a, c->bit_count), mpz_mul_2exp, c->x,
                    c->bit_count);
  CHECK_AGAINST_MPZ(rp_big_shift_right(c->cap, c->a, c->bit_count), mpz_fdiv_q_2exp, c->x,
                    c->bit_count);
  CHECK(rp_prim_big_test_bit(c->a, c->bit_count) == (RpWord)mpz_tstbit(c->x, c->bit_count));
  CHECK(rp_prim_big_bit_length(c->a) == (mpz_sgn(c->x) ? mpz_sizeinbase(c->x, 2) : 0));
  mpz_abs(c->expected, c->x);
  CHECK(rp_prim_big_pop_count(c->a) == mpz_popcount(c->expected));
}

static void check_words(TestCase *c) {
  CHECK(rp_prim_big_fits_int(c->a) == (mpz_fits_slong_p(c->x) != 0));
  mpz_fdiv_r_2exp(c->expected, c->x, RP_LIMB_BITS);
  RpWord low = mpz_get_ui(c->expected);
  CHECK(rp_prim_big_to_int(c->a) == low);
  CHECK_AGAINST_MPZ(rp_prim_word_to_big(c->cap, &c->cap->hp, low), mpz_set_ui, low);
  CHECK_AGAINST_MPZ(rp_prim_int_to_big(c->cap, &c->cap->hp, low), mpz_set_si, (RpInt)low);
}

// mpz_get_d truncates, so strtod is the reference for rounding.
static void check_doubles(TestCase *c) {
  char *decimal = mpz_get_str(nullptr, 10, c->x);
  double nearest = strtod(decimal, nullptr);
  free(decimal);
  CHECK(rp_prim_big_to_double(c->a) == nearest);
  double scaled = ldexp(nearest, -(int)c->bit_count);
  if (isfinite(scaled))
    CHECK_AGAINST_MPZ(rp_double_to_big(c->cap, scaled), mpz_set_d, scaled);
}

static void check_text(TestCase *c) {
  RpWord base = 2 + c->bit_count % 35;
  char *numeral = mpz_get_str(nullptr, (int)base, c->x);
  RpWord text = rp_big_to_text(c->cap, c->a, base);
  CHECK(rp_get_byte_count(text) == strlen(numeral) &&
        memcmp(rp_get_byte_address(text, 0), numeral, strlen(numeral)) == 0);
  free(numeral);
  CHECK(rp_prim_is_numeral(text, base));
  CHECK_AGAINST_MPZ(rp_text_to_big(c->cap, text, base), mpz_set, c->x);
}

typedef void Check(TestCase *c);

// Nothing outlives a case, so each resets the nursery.
static void run_case(TestCase *c, Check *check) {
  c->cap->hp = c->cap->local_heap->nursery.start;
  c->a = convert_from_mpz(c->cap, c->x);
  c->b = convert_from_mpz(c->cap, c->y);
  check(c);
  record_check(c, "the operands are unchanged",
               is_equal_to_mpz(c->a, c->x) && is_equal_to_mpz(c->b, c->y));
}

static const unsigned edge_bits[] = {0, 1, 53, 54, 63, 64, 65, 127, 128, 192, 1024};
enum {
  EDGE_BIT_COUNT = sizeof edge_bits / sizeof edge_bits[0],
  EDGE_CASE_COUNT = EDGE_BIT_COUNT * 6
};

// Sets `value` to a power of two or one of its neighbours, with either sign.
static void set_edge_case(mpz_ptr value, unsigned edge) {
  mpz_ui_pow_ui(value, 2, edge_bits[edge / 6]);
  mpz_add_ui(value, value, edge % 3);
  mpz_sub_ui(value, value, 1);
  if (edge % 2)
    mpz_neg(value, value);
}

// Generates long runs of 0s and 1s, which expose carry bugs. One value in 16 may be large enough
// for GMP's divide-and-conquer algorithms.
static void set_random_case(mpz_ptr value, gmp_randstate_t random) {
  unsigned long max_bits = gmp_urandomm_ui(random, 16) ? 400 : 8000;
  mpz_rrandomb(value, random, gmp_urandomm_ui(random, max_bits));
  mpz_mul_2exp(value, value, gmp_urandomm_ui(random, 4) ? 0 : gmp_urandomm_ui(random, 200));
  if (gmp_urandomb_ui(random, 1))
    mpz_neg(value, value);
}

static void test_operations(RpCap *cap, const char *name, Check *check) {
  TestCase c = {.cap = cap};
  mpz_inits(c.x, c.y, c.expected, nullptr);
  for (unsigned pair = 0; pair < EDGE_CASE_COUNT * EDGE_CASE_COUNT; pair++) {
    set_edge_case(c.x, pair / EDGE_CASE_COUNT);
    set_edge_case(c.y, pair % EDGE_CASE_COUNT);
    c.bit_count = edge_bits[pair % EDGE_BIT_COUNT];
    run_case(&c, check);
  }
  gmp_randstate_t random;
  gmp_randinit_default(random);
  gmp_randseed_ui(random, SEED);
  for (unsigned round = 0; round < RANDOM_ROUNDS; round++) {
    set_random_case(c.x, random);
    set_random_case(c.y, random);
    // Exact and nearly exact divisions, and large common divisors.
    if (round % 4 == 0) {
      mpz_mul(c.x, c.x, c.y);
      mpz_sub_ui(c.x, c.x, round % 8 / 4);
    }
    c.bit_count = gmp_urandomm_ui(random, 300);
    run_case(&c, check);
  }
  TAP_OK(!c.first_failure, "big-integer %s agree with mpz", name);
  gmp_randclear(random);
  mpz_clears(c.x, c.y, c.expected, nullptr);
}

static void test_all(RpCap *cap, [[maybe_unused]] void *context) {
  test_operations(cap, "sums and products", check_arithmetic);
  test_operations(cap, "divisions", check_division);
  test_operations(cap, "bitwise operations", check_bits);
  test_operations(cap, "conversions to and from words", check_words);
  test_operations(cap, "conversions to and from doubles", check_doubles);
  test_operations(cap, "conversions to and from text", check_text);
}

int main(void) {
  void *(*before)(size_t);
  void *(*after)(size_t);
  mp_get_memory_functions(&before, nullptr, nullptr);
  RpOptions options = rp_get_default_options();
  RpRuntime *runtime = rp_runtime_new(&(RpProgram){0}, &options);
  TAP_OK(runtime && rp_runtime_enter(runtime, test_all, nullptr),
         "the runtime reports no fatal error");
  mp_get_memory_functions(&after, nullptr, nullptr);
  TAP_OK(before == after, "the runtime does not replace GMP's allocator");
  rp_runtime_free(runtime);
  return tap_done();
}
