// Reads and writes entire files. Error messages name the file.
#pragma once

#include "stg/util/error.h"

// The returned bytes are followed by a NUL.
GBytes *rp_file_read(const char *path, GError **error);
// Replaces the file atomically, creating its directory if necessary. The umask applies to `mode`.
bool rp_file_write(const char *path, GBytes *bytes, int mode, GError **error);
// Creates `directory` if necessary, and waits for an exclusive lock on it. Returns a descriptor
// that holds the lock, or -1.
int rp_lock_directory(const char *directory, GError **error);
// Writes to the standard output, and flushes it.
bool rp_write_stdout(const char *text, GError **error);
bool rp_file_is_same(const char *a, const char *b);
// Returns the sorted paths, relative to `directory`, of the files at any depth whose names end with
// `suffix`.
GPtrArray *rp_list_files_recursively(const char *directory, const char *suffix);
