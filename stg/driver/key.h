// Digests of everything that a build product depends on.
#pragma once

#include <glib.h>

typedef struct RpKey {
  char hex[65];
} RpKey;

// `kind` separates the key spaces of different kinds of product.
GChecksum *rp_key_begin(const char *kind);
void rp_key_add_bytes(GChecksum *checksum, GBytes *bytes);
// A NULL `text` is hashed as the empty string.
void rp_key_add_text(GChecksum *checksum, const char *text);
void rp_key_add_strings(GChecksum *checksum, const GPtrArray *strings);
// Hashes the inode, size and change time of a file that is too large to read in every build. Any
// write to the file changes them.
void rp_key_add_file_metadata(GChecksum *checksum, const char *path);
// Frees `checksum`.
RpKey rp_key_end(GChecksum *checksum);

RpKey rp_key_from_bytes(GBytes *bytes);
