#include <stdint.h>

int64_t count(void);

int64_t count_from_c(void) {
  return count();
}
