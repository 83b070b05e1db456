// Atomic operations on memory. They use atomic instructions, because C threads may share a pinned
// array.
#include "reprise/primops/bytes.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_EXCHANGES(name, Type)                                                               \
  Type rp_prim_exchange_##name([[maybe_unused]] RpCap *cap, void *address, Type value) {           \
    return __atomic_exchange_n((Type *)address, value, __ATOMIC_SEQ_CST);                          \
  }                                                                                                \
  Type rp_prim_compare_and_swap_##name([[maybe_unused]] RpCap *cap, void *address, Type expected,  \
                                       Type value) {                                               \
    return __sync_val_compare_and_swap((Type *)address, expected, value);                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_EXCHANGES(word, RpWord)
DEFINE_EXCHANGES(address, void *)

static RpWord *get_element_address(RpWord array, RpWord index) {
  return (RpWord *)rp_get_byte_address(array, index * sizeof(RpWord));
}

RpWord rp_prim_atomic_read_element([[maybe_unused]] RpCap *cap, RpWord array, RpWord index) {
  return __atomic_load_n(get_element_address(array, index), __ATOMIC_SEQ_CST);
}

void rp_prim_atomic_write_element([[maybe_unused]] RpCap *cap, RpWord array, RpWord index,
                                  RpWord value) {
  __atomic_store_n(get_element_address(array, index), value, __ATOMIC_SEQ_CST);
}

RpWord rp_prim_compare_and_swap_element(RpCap *cap, RpWord array, RpWord index, RpWord expected,
                                        RpWord value) {
  return rp_prim_compare_and_swap_word(cap, get_element_address(array, index), expected, value);
}

#define DEFINE_FETCH(operation)                                                                    \
  RpWord rp_prim_fetch_##operation##_element([[maybe_unused]] RpCap *cap, RpWord array,            \
                                             RpWord index, RpWord value) {                         \
    return __atomic_fetch_##operation(get_element_address(array, index), value, __ATOMIC_SEQ_CST); \
  }

DEFINE_FETCH(add)
DEFINE_FETCH(sub)
DEFINE_FETCH(and)
DEFINE_FETCH(nand)
DEFINE_FETCH(or)
DEFINE_FETCH(xor)
