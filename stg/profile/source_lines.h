// Lines of the program's source files, each of which is read once.
#pragma once

#include <glib.h>

typedef struct RpSourceLines RpSourceLines;

RpSourceLines *rp_source_lines_new(void);
void rp_source_lines_free(RpSourceLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RpSourceLines, rp_source_lines_free)

// Returns line number `line` of `file` as UTF-8, stripped of surrounding whitespace and truncated
// if it is long. Returns NULL if there is no such line.
const char *rp_source_lines_get(RpSourceLines *lines, const char *file, unsigned line);
