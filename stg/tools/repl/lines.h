// Reads lines from a terminal, with editing and history, or from any other standard input.
#pragma once

#include <glib.h>

typedef enum RpLineStatus { RP_LINE_READ, RP_LINE_CANCELLED, RP_LINE_END } RpLineStatus;

typedef struct RpLineReader {
  struct editline *editor; // NULL unless the input is a terminal
  struct history *history;
  char *history_path;
  const char *prompt;
  unsigned line_count;
} RpLineReader;

void rp_line_reader_init(RpLineReader *reader);
void rp_line_reader_clear(RpLineReader *reader);
// Replaces the contents of `line` with the next line, without its terminator.
RpLineStatus rp_read_line(RpLineReader *reader, const char *prompt, GString *line);
