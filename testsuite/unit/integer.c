// The integer primops that are C functions: wide division against GMP, and the bit primops against
// loops over single bits, on every pair from a sample of boundary values and random words.
#include <glib.h>
#include <gmp.h>

#include "primops/integer.h"
#include "testsuite/unit/tap.h"

typedef RpWord Unary(RpWord);
typedef RpWord Binary(RpWord, RpWord);

enum { SAMPLE_COUNT = 128 };

static void make_samples(RpWord *samples) {
  static const int edges[] = {0, 1, 7, 8, 15, 16, 31, 32, 62, 63};
  size_t count = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
    for (RpWord offset = 0; offset < 3; offset++) {
      RpWord near_edge = ((RpWord)1 << edges[i]) + offset - 1;
      samples[count++] = near_edge;
      samples[count++] = -near_edge;
    }
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  while (count < SAMPLE_COUNT) {
    RpWord high = g_rand_int(random);
    RpWord bits = high << 32 | g_rand_int(random);
    samples[count++] = (RpWord)((RpInt)bits >> g_rand_int_range(random, 0, 48));
  }
}

typedef bool Property(const void *context, RpWord a, RpWord b);

static void check_property(const RpWord *samples, const char *name, Property *property,
                           const void *context) {
  for (size_t i = 0; i < SAMPLE_COUNT; i++)
    for (size_t j = 0; j < SAMPLE_COUNT; j++)
      if (!property(context, samples[i], samples[j])) {
        TAP_OK(false, "%s: operands %#lx and %#lx", name, samples[i], samples[j]);
        return;
      }
  TAP_OK(true, "%s", name);
}

static bool is_wide_division_correct(const void *unused, RpWord high, RpWord divisor) {
  (void)unused;
  mp_limb_t dividend[2] = {~high * 31, high};
  if (rp_guard_wide_divisor(high, dividend[0], divisor))
    return high >= divisor;
  mp_limb_t quotient[2];
  mp_limb_t remainder = mpn_divrem_1(quotient, 0, dividend, 2, divisor);
  RpWord actual[2];
  rp_prim_word_quot_rem_wide(high, dividend[0], divisor, &actual[0], &actual[1]);
  return quotient[1] == 0 && actual[0] == quotient[0] && actual[1] == remainder;
}

typedef struct BitPrimops {
  unsigned width;
  Unary *reverse;
  Binary *deposit, *extract;
} BitPrimops;

static bool is_reversal_correct(const void *context, RpWord a, RpWord b) {
  const BitPrimops *primops = context;
  RpWord word = a ^ b;
  RpWord reversed = 0;
  for (unsigned i = 0; i < primops->width; i++)
    reversed = reversed << 1 | (word >> i & 1);
  return primops->reverse(word) == reversed;
}

static bool are_deposit_and_extract_correct(const void *context, RpWord word, RpWord mask) {
  const BitPrimops *primops = context;
  RpWord deposited = 0;
  RpWord extracted = 0;
  for (unsigned i = 0, used = 0; i < primops->width; i++)
    if (mask >> i & 1) {
      deposited |= (word >> used & 1) << i;
      extracted |= (word >> i & 1) << used++;
    }
  return primops->deposit(word, mask) == deposited && primops->extract(word, mask) == extracted;
}

#define BIT_PRIMOPS(n)                                                                             \
  {n, rp_prim_reverse_bits##n, rp_prim_deposit_bits##n, rp_prim_extract_bits##n}

static const BitPrimops widths[] = {BIT_PRIMOPS(8), BIT_PRIMOPS(16), BIT_PRIMOPS(32),
                                    BIT_PRIMOPS(64)};

int main(void) {
  RpWord samples[SAMPLE_COUNT];
  make_samples(samples);
  check_property(samples, "wide division agrees with GMP", is_wide_division_correct, nullptr);
  for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
    check_property(samples, "bit reversal agrees with a loop over the bits", is_reversal_correct,
                   &widths[i]);
    check_property(samples, "bit deposit and extract agree with a loop over the bits",
                   are_deposit_and_extract_correct, &widths[i]);
  }
  return tap_done();
}
