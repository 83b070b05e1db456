#include "testsuite/backend/checksum.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

uint64_t scratch_memory[3][64];

static uint64_t checksum;

uint64_t add_word(uint64_t value) {
  checksum = (checksum + value + 1) * 0x9e3779b97f4a7c15;
  return checksum ^= checksum >> 29;
}

uint64_t add_double(double value) {
  uint64_t bits = 1;
  if (!isnan(value))
    memcpy(&bits, &value, sizeof bits);
  return add_word(bits);
}

uint64_t add_variadic(const char *reps, ...) {
  va_list arguments;
  va_start(arguments, reps);
  for (const char *rep = reps; *rep; rep++) {
    if (*rep == 'd')
      add_double(va_arg(arguments, double));
    else
      add_word(va_arg(arguments, uint64_t));
  }
  va_end(arguments);
  return checksum;
}

void print_checksum() {
  printf("%016" PRIx64 "\n", checksum);
}
