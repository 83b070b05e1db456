#pragma once

#include <stddef.h>

#define RP_COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline size_t rp_min(size_t a, size_t b) {
  return a < b ? a : b;
}

static inline size_t rp_max(size_t a, size_t b) {
  return a > b ? a : b;
}

// `unit` is a power of two.
static inline size_t rp_round_up(size_t size, size_t unit) {
  return (size + unit - 1) & -unit;
}
