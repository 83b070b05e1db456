// Messages on standard error, under the names that base's C uses.
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "reprise/base/failure.h"
#include "stg/ghc/rts/process.h"

void debugBelch(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
}

void errorBelch(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vwarnx(format, arguments);
  va_end(arguments);
}

void sysErrorBelch(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vwarn(format, arguments);
  va_end(arguments);
}

[[noreturn]] void barf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vwarnx(format, arguments);
  va_end(arguments);
  abort();
}

void rp_ghc_print_error(const char *message) {
  errorBelch("%s", message);
}

void rp_ghc_fail(const char *message) {
  errorBelch("internal error: %s", message);
  abort();
}

void *rp_ghc_allocated(void *memory) {
  if (!memory) {
    rp_ghc_print_error("out of memory");
    exit(RP_EXIT_OUT_OF_MEMORY);
  }
  return memory;
}

void *rp_ghc_malloc(size_t size_bytes) {
  return rp_ghc_allocated(malloc(size_bytes));
}

void reportHeapOverflow(void) {
  rp_ghc_print_error("Heap exhausted.\nUse `+RTS -M<size>' to increase it.");
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
[[noreturn]] void _assertFail(const char *file, unsigned line) {
  errorBelch("assertion failed at %s:%u", file, line);
  abort();
}
