// Three-way comparison for sort callbacks: returns -1, 0 or 1.
#pragma once

#include <stdint.h>

static inline int rp_compare_integers(int64_t a, int64_t b) {
  return (a > b) - (a < b);
}
