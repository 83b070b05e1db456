#include "stg/profile/source_lines.h"

#include <string.h>

#include "stg/util/byte_order_mark.h"

enum { MAX_LINE_CHARACTERS = 200 };

struct RpSourceLines {
  GHashTable *files; // from a name to an array of lines
};

RpSourceLines *rp_source_lines_new(void) {
  RpSourceLines *lines = g_new(RpSourceLines, 1);
  lines->files =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  return lines;
}

void rp_source_lines_free(RpSourceLines *lines) {
  g_hash_table_unref(lines->files);
  g_free(lines);
}

static char *normalise_line(const char *start, size_t length) {
  char *line = g_strstrip(g_utf8_make_valid(start, (gssize)length));
  if (g_utf8_strlen(line, -1) > MAX_LINE_CHARACTERS)
    *g_utf8_offset_to_pointer(line, MAX_LINE_CHARACTERS) = '\0';
  return line;
}

// Reads only regular files: a pipe has already been consumed, and reopening it could block forever.
static GPtrArray *read_lines(const char *file) {
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *text = nullptr;
  if (!g_file_test(file, G_FILE_TEST_IS_REGULAR) ||
      !g_file_get_contents(file, &text, nullptr, nullptr))
    return lines;
  const char *next = text + rp_measure_byte_order_mark(text, strlen(text));
  while (*next) {
    size_t length = strcspn(next, "\r\n");
    g_ptr_array_add(lines, normalise_line(next, length));
    next += length;
    next += *next == '\r';
    next += *next == '\n';
  }
  return lines;
}

const char *rp_source_lines_get(RpSourceLines *lines, const char *file, unsigned line) {
  GPtrArray *file_lines = g_hash_table_lookup(lines->files, file);
  if (!file_lines)
    g_hash_table_insert(lines->files, g_strdup(file), file_lines = read_lines(file));
  return line >= 1 && line <= file_lines->len ? file_lines->pdata[line - 1] : nullptr;
}
