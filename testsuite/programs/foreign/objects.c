#include <stdint.h>

#include "reprise/object/object.h"

static int64_t sum_array(const RpByteArray *const *elements) {
  int64_t sum = 0;
  for (; *elements; elements++)
    sum += (int64_t)(*elements)->size_bytes;
  return sum;
}

int64_t sum_sizes(const RpByteArray *const *first, const RpByteArray *const *second) {
  return sum_array(first) + sum_array(second);
}

int64_t sum_after_callback(const RpByteArray *const *elements, void (*callback)(void)) {
  callback();
  return sum_array(elements);
}
