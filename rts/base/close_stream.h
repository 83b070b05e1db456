#pragma once

#include <stdio.h>

// Closes `stream`, and returns whether every write to it succeeded. `stream` is NULL if it could
// not be opened.
static inline bool rp_close_stream(FILE *stream) {
  bool failed = !stream || ferror(stream);
  return stream && fclose(stream) == 0 && !failed;
}
