// The mark bits of the old space. Every word of a live object is marked, not only its first, so
// counting bits gives the new address of any word: compact.c.
#pragma once

#include "rts/heap/heap.h"

RP_INLINE size_t rp_get_mark_index(const RpHeap *heap, RpWord address) {
  return (address - (RpWord)heap->old.start) / sizeof(RpWord);
}

RP_INLINE bool rp_is_marked(const RpMarkBlock *marks, size_t index) {
  return RP_READ_SHARED(marks[index / RP_BLOCK_WORDS].bits) >> index % RP_BLOCK_WORDS & 1;
}

// Atomically marks the word at `index`, and returns whether it was unmarked.
RP_INLINE bool rp_try_mark(RpMarkBlock *marks, size_t index) {
  uint64_t bit = (uint64_t)1 << index % RP_BLOCK_WORDS;
  return !(__atomic_fetch_or(&marks[index / RP_BLOCK_WORDS].bits, bit, __ATOMIC_RELAXED) & bit);
}

RP_INLINE void rp_set_mark_bits(RpMarkBlock *block, uint64_t bits, bool is_parallel) {
  if (is_parallel)
    __atomic_fetch_or(&block->bits, bits, __ATOMIC_RELAXED);
  else
    block->bits |= bits;
}

// The range must begin and end at object boundaries.
RP_INLINE void rp_mark_words(RpMarkBlock *marks, size_t index, size_t count, bool is_parallel) {
  RpMarkBlock *block = &marks[index / RP_BLOCK_WORDS];
  size_t first = index % RP_BLOCK_WORDS;
  while (RP_UNLIKELY(first + count >= RP_BLOCK_WORDS)) {
    rp_set_mark_bits(block++, UINT64_MAX << first, is_parallel);
    count -= RP_BLOCK_WORDS - first;
    first = 0;
    RP_STORE_RELAXED(block->overlap_words, count);
  }
  rp_set_mark_bits(block, (((uint64_t)1 << count) - 1) << first, is_parallel);
}
