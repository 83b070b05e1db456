// Clocks and floating point.
#include <math.h>
#include <stdint.h>
#include <time.h>

uint64_t getMonotonicNSec(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return ((uint64_t)now.tv_sec * 1000000000) + (uint64_t)now.tv_nsec;
}

// In nanoseconds. Base uses only differences, so the origin does not matter.
int64_t getProcessElapsedTime(void) {
  return (int64_t)getMonotonicNSec();
}

// NOLINTBEGIN(bugprone-reserved-identifier)
double __int_encodeDouble(int64_t mantissa, int64_t exponent) {
  return scalbln((double)mantissa, exponent);
}

double __word_encodeDouble(uint64_t mantissa, int64_t exponent) {
  return scalbln((double)mantissa, exponent);
}

float __int_encodeFloat(int64_t mantissa, int64_t exponent) {
  return scalblnf((float)mantissa, exponent);
}

float __word_encodeFloat(uint64_t mantissa, int64_t exponent) {
  return scalblnf((float)mantissa, exponent);
}
// NOLINTEND(bugprone-reserved-identifier)
