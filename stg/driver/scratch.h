// A temporary directory that is removed however the command exits.
#pragma once

#include "stg/util/error.h"

// Zero-initialise it. The directory is created on first use.
typedef struct RpScratch {
  GMutex lock;
  char *directory;
  GPid cleanup_process;
  int cleanup_pipe;
} RpScratch;

// Returns the path of `name` in the scratch directory. The caller frees it. Thread-safe.
char *rp_scratch_make_path(RpScratch *scratch, const char *name, GError **error);
// Like rp_scratch_make_path, and also writes `contents` to the file.
char *rp_scratch_write(RpScratch *scratch, const char *name, GBytes *contents, GError **error);
// Removes the directory.
void rp_scratch_clear(RpScratch *scratch);
