#include <stdint.h>
#include <stdio.h>

typedef double Everything(int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
                          float, double, const char *);

int8_t low_byte(int64_t);
uint16_t low_half(int64_t);
float half(float);
const char *next(const char *);
void greet(void);

double call_all(Everything *function) {
  return function(INT8_MIN, INT16_MIN, INT32_MIN, INT64_MIN, UINT8_MAX, UINT16_MAX, UINT32_MAX,
                  INT64_MAX, 0.5F, 0.25, "text");
}

void show_results(void) {
  printf("%d %d %g %s\n", low_byte(0x1ff), low_half(-1), half(3), next("abc"));
  greet();
}

int64_t call_narrow(int8_t (*function)(int64_t)) {
  return function(0x1ff);
}
