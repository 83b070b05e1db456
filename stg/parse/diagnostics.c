#include "stg/parse/diagnostics.h"

#include <string.h>

#include "stg/util/order.h"

enum { MAX_REPORTED_ERRORS = 100, CONTEXT_COLUMNS = 100 };

typedef struct Error {
  const RpSourceText *source;
  size_t source_order;
  RpSourceLocation location;
  const char *message;
} Error;

struct RpDiagnostics {
  RpArena *arena;
  size_t count;
  Error errors[MAX_REPORTED_ERRORS];
};

RpDiagnostics *rp_diagnostics_new(RpArena *arena) {
  RpDiagnostics *diagnostics = RP_NEW(arena, RpDiagnostics, 1);
  diagnostics->arena = arena;
  return diagnostics;
}

size_t rp_diagnostics_get_count(const RpDiagnostics *diagnostics) {
  return diagnostics->count;
}

bool rp_diagnostics_is_full(const RpDiagnostics *diagnostics) {
  return diagnostics->count >= MAX_REPORTED_ERRORS;
}

void rp_diagnostics_add(RpDiagnostics *diagnostics, const RpSourceText *source,
                        RpSourceLocation location, const char *format, va_list arguments) {
  if (!rp_diagnostics_is_full(diagnostics)) {
    size_t first = 0;
    while (first < diagnostics->count && diagnostics->errors[first].source != source)
      first++;
    char *message = rp_arena_own(diagnostics->arena, g_strdup_vprintf(format, arguments), g_free);
    diagnostics->errors[diagnostics->count] = (Error){source, first, location, message};
  }
  diagnostics->count++;
}

static int compare_locations(RpSourceLocation a, RpSourceLocation b) {
  return a.line != b.line ? rp_compare_integers(a.line, b.line)
                          : rp_compare_integers(a.column, b.column);
}

static int compare_errors(const void *left, const void *right) {
  const Error *a = left, *b = right;
  if (a->source_order != b->source_order)
    return a->source_order < b->source_order ? -1 : 1;
  return compare_locations(a->location, b->location);
}

static const char *find_line_end(const RpSourceText *source, const char *start) {
  const char *end = source->text + source->length;
  while (start < end && !rp_is_line_end(start))
    start++;
  return start;
}

// Advances `*cursor` past one character, or past one byte of invalid UTF-8. Returns U+FFFD for
// invalid input and for control characters other than tab.
static gunichar read_printable_character(const char **cursor, const char *end) {
  gunichar c = g_utf8_get_char_validated(*cursor, end - *cursor);
  bool is_valid = g_unichar_validate(c);
  *cursor = is_valid ? g_utf8_next_char(*cursor) : *cursor + 1;
  return is_valid && (c == '\t' || !g_unichar_iscntrl(c)) ? c : 0xfffd;
}

static const char *get_padding(gunichar c) {
  if (c == '\t')
    return "\t";
  if (g_unichar_iszerowidth(c))
    return "";
  return g_unichar_iswide(c) ? "  " : " ";
}

// Appends the source line and a caret under `column`. A long line is cropped around `column`.
static void append_excerpt(GString *out, const char *cursor, const char *end, uint32_t column) {
  if (end > cursor && end[-1] == '\r')
    end--;
  uint32_t first = column > CONTEXT_COLUMNS ? column - CONTEXT_COLUMNS / 2 : 1;
  g_autoptr(GString) margin = g_string_new(first > 1 ? "     " : "  ");
  g_string_append(out, first > 1 ? "  ..." : "  ");
  for (uint32_t i = 1; cursor < end && i < column + CONTEXT_COLUMNS; i++) {
    gunichar c = read_printable_character(&cursor, end);
    if (i >= first)
      g_string_append_unichar(out, c);
    if (i >= first && i < column)
      g_string_append(margin, get_padding(c));
  }
  g_string_append_printf(out, "%s\n%s^\n", cursor < end ? "..." : "", margin->str);
}

static void append_printable(GString *out, const char *text) {
  for (const char *end = strchr(text, 0); text < end;)
    g_string_append_unichar(out, read_printable_character(&text, end));
}

// Returns the `@` position that encloses `error`, or NULL.
static const RpPosition *find_origin(const Error *error) {
  const GArray *changes = error->source->origins;
  for (guint i = changes->len; i-- > 0;) {
    const RpOriginChange *change = &g_array_index(changes, RpOriginChange, i);
    if (compare_locations(change->location, error->location) <= 0)
      return change->origin;
  }
  return nullptr;
}

static void append_error(GString *out, const Error *error) {
  const RpSourceText *source = error->source;
  const RpPosition *origin = find_origin(error);
  g_autofree char *stg_position =
      g_strdup_printf("%s:%u:%u", source->path, error->location.line, error->location.column);
  if (origin) {
    append_printable(out, origin->file);
    g_string_append_printf(out, ":%u:%u", origin->line, origin->column);
  } else {
    g_string_append(out, stg_position);
  }
  g_string_append(out, ": error: ");
  append_printable(out, error->message);
  g_string_append_c(out, '\n');
  if (origin)
    g_string_append_printf(out, "%s: note: in this STG\n", stg_position);

  const char *line = source->text;
  for (uint32_t i = source->preceding_line_count + 1; i < error->location.line; i++)
    line = find_line_end(source, line) + 1;
  append_excerpt(out, line, find_line_end(source, line), error->location.column);
}

const char *rp_diagnostics_format(RpDiagnostics *diagnostics) {
  size_t reported_count = MIN(diagnostics->count, MAX_REPORTED_ERRORS);
  g_autoptr(GArray) sorted = g_array_new(false, false, sizeof(Error));
  g_array_append_vals(sorted, diagnostics->errors, reported_count);
  g_array_sort(sorted, compare_errors);
  GString *out = g_string_new(nullptr);
  for (size_t i = 0; i < reported_count; i++)
    append_error(out, &g_array_index(sorted, Error, i));
  if (diagnostics->count > reported_count)
    g_string_append_printf(out, "and %zu more\n", diagnostics->count - reported_count);
  return rp_arena_own(diagnostics->arena, g_string_free(out, false), g_free);
}
