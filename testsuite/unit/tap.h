// TAP for C tests: make assertions, then `return tap_done();` from main.
#pragma once

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// Each takes a printf format and arguments that name the assertion, and returns whether it passed.
#define TAP_OK(condition, ...) tap_report(__FILE__, __LINE__, (condition), __VA_ARGS__)
#define TAP_EQUAL(actual, expected, ...)                                                           \
  TAP_OK(tap_equal((intmax_t)(actual), (intmax_t)(expected)), __VA_ARGS__)
#define TAP_EQUAL_TEXT(actual, expected, ...) TAP_OK(tap_equal_text(actual, expected), __VA_ARGS__)

static struct {
  int run;
  int failed;
} tap_counts;

__attribute__((format(printf, 4, 5))) static inline bool
tap_report(const char *file, int line, bool passed, const char *format, ...) {
  printf("%sok %d - ", passed ? "" : "not ", ++tap_counts.run);
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  putchar('\n');
  fflush(stdout);
  if (!passed) {
    tap_counts.failed++;
    fprintf(stderr, "# failed at %s:%d\n", file, line);
  }
  return passed;
}

static inline bool tap_equal(intmax_t actual, intmax_t expected) {
  if (actual != expected)
    fprintf(stderr, "# expected %jd, got %jd\n", expected, actual);
  return actual == expected;
}

static inline bool tap_equal_text(const char *actual, const char *expected) {
  bool equal = actual && strcmp(actual, expected) == 0;
  if (!equal)
    fprintf(stderr, "# expected \"%s\", got \"%s\"\n", expected, actual ? actual : "(null)");
  return equal;
}

static inline int tap_done(void) {
  printf("1..%d\n", tap_counts.run);
  return tap_counts.failed > 0;
}
