// A file that an observer writes while the program runs.
#pragma once

#include <stdio.h>

typedef struct RpOutputFile {
  FILE *stream;
  char *path; // absolute, since the program may change its directory; NULL unless it is regular
  unsigned fork_generation;
} RpOutputFile;

// Opening and closing return false, with errno set, on failure.
bool rp_open_output_file(RpOutputFile *file, const char *path);
// If any write has failed, removes the incomplete file.
bool rp_close_output_file(RpOutputFile *file);

// False in a child of fork(2), which must not write to the file.
bool rp_owns_output_file(const RpOutputFile *file);
