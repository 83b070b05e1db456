// A growable array of words.
#pragma once

#include "reprise/base/capability.h"

typedef struct RpVector {
  RpWord *items;
  size_t count;
  size_t capacity;
} RpVector;

// Adds capacity for at least `extra_count` items. Stops the runtime if memory is exhausted.
void rp_vector_grow(RpCap *cap, RpVector *vector, size_t extra_count);
void rp_vector_free(RpVector *vector);

// Afterwards `items` is not null even if `extra_count` is 0, since C allows no arithmetic on null.
RP_INLINE void rp_vector_reserve(RpCap *cap, RpVector *vector, size_t extra_count) {
  if (RP_UNLIKELY(vector->capacity - vector->count <= extra_count))
    rp_vector_grow(cap, vector, extra_count);
}

// Appends `count` uninitialised items, and returns the address of the first.
RP_INLINE RpWord *rp_vector_extend(RpCap *cap, RpVector *vector, size_t count) {
  rp_vector_reserve(cap, vector, count);
  vector->count += count;
  return vector->items + vector->count - count;
}

RP_INLINE void rp_vector_push(RpCap *cap, RpVector *vector, RpWord item) {
  *rp_vector_extend(cap, vector, 1) = item;
}

RP_INLINE RpWord rp_vector_pop(RpVector *vector) {
  return vector->items[--vector->count];
}

RP_INLINE void rp_vector_swap(RpVector *a, RpVector *b) {
  RpVector saved = *a;
  *a = *b;
  *b = saved;
}
