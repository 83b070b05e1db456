// Reporting errors in a source file.
#pragma once

#include "stg/ir/ir.h"

// Collects errors, each with its file, line, column and source line.
typedef struct RpDiagnostics RpDiagnostics;

RpDiagnostics *rp_diagnostics_new(RpArena *arena);
size_t rp_diagnostics_get_count(const RpDiagnostics *diagnostics);
// Returns the formatted errors, in source order.
const char *rp_diagnostics_format(RpDiagnostics *diagnostics);

typedef struct RpSourceText {
  const char *path;
  const char *text; // after any byte order mark
  size_t length;
  GArray *origins;               // of RpOriginChange, in source order
  uint32_t preceding_line_count; // lines of `path` that come before `text`
} RpSourceText;

// `line` and `column` are 1-based. `column` counts characters, regardless of their display width.
typedef struct RpSourceLocation {
  uint32_t line;
  uint32_t column;
} RpSourceLocation;

// From `location` onwards, the innermost `@"file":line:column` is `origin`, which is NULL if there
// is none.
typedef struct RpOriginChange {
  RpSourceLocation location;
  const RpPosition *origin;
} RpOriginChange;

void rp_diagnostics_add(RpDiagnostics *diagnostics, const RpSourceText *source,
                        RpSourceLocation location, const char *format, va_list arguments)
    G_GNUC_PRINTF(4, 0);
// Whether further errors are only counted, so that callers can skip computing their messages.
bool rp_diagnostics_is_full(const RpDiagnostics *diagnostics);

// Whether `cursor` points to a line's last character: LF, or CR without LF. The text must be
// NUL-terminated.
static inline bool rp_is_line_end(const char *cursor) {
  return cursor[0] == '\n' || (cursor[0] == '\r' && cursor[1] != '\n');
}
