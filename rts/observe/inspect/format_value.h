// Formatting a program's names and values.
#pragma once

#include <stdio.h>

#include "reprise/object/object.h"

// A fixed-size string. It is returned by value, so that calls nest without memory management.
typedef struct RpShortString {
  char text[1024];
} RpShortString;

// Truncates a result that does not fit.
__attribute__((format(printf, 1, 2))) RpShortString rp_format_short_string(const char *format, ...);

// "1 frame", "2 frames".
RpShortString rp_format_counted_noun(size_t count, const char *noun);
// "total at tree.stg:7:14", or only the name.
RpShortString rp_format_code_location(const RpInfo *info);
// Formats `word` as an STG literal.
RpShortString rp_format_unboxed_value(RpRep rep, RpWord word);

// Writes control characters and invalid UTF-8 bytes as \xHH. If `in_graph`, also escapes the text
// for a Graphviz HTML-like label.
void rp_write_escaped_text(FILE *out, const char *text, bool in_graph);
