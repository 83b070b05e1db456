#include <stdint.h>

#include "HsFFI.h"
#include "Main_stub.h"

int counter;

int8_t negate_byte(int8_t x) {
  return (int8_t)-x;
}
void count_finalizer(void *unused) {
  counter += unused == 0;
}

float call_mixed(float (*f)(int8_t, uint16_t, float, double, HsBool, HsChar, int32_t, uint8_t,
                            HsInt)) {
  return f(-1, 65535, 0.5F, 0.25, 1, 'x', -7, 255, -9);
}

int call_exports(void) {
  hs_perform_gc();
  return triple(-4) + (int)is_even(10);
}

void release(HsStablePtr stable, HsFunPtr function) {
  hs_free_stable_ptr(stable);
  hs_free_fun_ptr(function);
}
