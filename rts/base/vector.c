#include "rts/base/vector.h"

#include <stdlib.h>

#include "reprise/base/failure.h"

enum { MIN_CAPACITY = 64 };

void rp_vector_grow(RpCap *cap, RpVector *vector, size_t extra_count) {
  size_t capacity = 2 * vector->capacity + extra_count + MIN_CAPACITY;
  RpWord *items = realloc(vector->items, capacity * sizeof(RpWord));
  if (!items)
    rp_fail_out_of_memory(cap);
  vector->items = items;
  vector->capacity = capacity;
}

void rp_vector_free(RpVector *vector) {
  free(vector->items);
  *vector = (RpVector){0};
}
