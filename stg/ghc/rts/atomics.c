// Atomic operations for Primops.stg.
#include <stdint.h>

uint64_t rp_ghc_load_word(const uint64_t *address) {
  return __atomic_load_n(address, __ATOMIC_SEQ_CST);
}

#define DEFINE_COMPARE_AND_SWAP(bits)                                                              \
  uint##bits##_t rp_ghc_compare_and_swap_##bits(void *address, uint##bits##_t expected,            \
                                                uint##bits##_t desired) {                          \
    return __sync_val_compare_and_swap((uint##bits##_t *)address, expected, desired);              \
  }                                                                                                \
  uint##bits##_t rp_ghc_compare_and_swap_element_##bits(                                           \
      void *array, int64_t index, uint##bits##_t expected, uint##bits##_t desired) {               \
    return rp_ghc_compare_and_swap_##bits((uint##bits##_t *)array + index, expected, desired);     \
  }

DEFINE_COMPARE_AND_SWAP(8)
DEFINE_COMPARE_AND_SWAP(16)
DEFINE_COMPARE_AND_SWAP(32)
