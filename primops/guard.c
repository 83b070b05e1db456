#include "reprise/primops/guard.h"

#include <stdarg.h>
#include <stdio.h>

const char *rp_format_guard_error(const char *format, ...) {
  static thread_local char message[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  return message;
}
