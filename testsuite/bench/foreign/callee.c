// The C functions that every implementation calls.
#include <stdint.h>

int64_t add(int64_t a, int64_t b) {
  return a + b;
}

int64_t fold(int64_t (*step)(int64_t, int64_t), int64_t count) {
  int64_t total = 0;
  for (int64_t i = 0; i < count; i++)
    total = step(total, i);
  return total;
}
