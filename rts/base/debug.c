// The output of assertions and traces.
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "rts/base/trace.h"

void rp_fail_assertion(const char *file, int line, const char *invariant) {
  rp_print_error("assertion failed at %s:%d: %s", file, line, invariant);
  abort();
}

void rp_print_trace(const RpCap *cap, const char *class_name, const char *format, ...) {
  int saved_errno = errno;
  char line[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  // One call writes the whole line, so the lines of different capabilities do not mix.
  if (RP_LOAD_RELAXED(cap->runtime->cap_count) > 1)
    fprintf(stderr, "%s: cap %u: %s\n", class_name, cap->index, line);
  else
    fprintf(stderr, "%s: %s\n", class_name, line);
  errno = saved_errno;
}
