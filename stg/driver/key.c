#include "stg/driver/key.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

// Each field is prefixed with its length, so that different field lists hash different bytes.
static void add_field(GChecksum *checksum, const void *data, size_t length) {
  g_checksum_update(checksum, (const guchar *)&length, sizeof length);
  if (length > 0)
    g_checksum_update(checksum, data, (gssize)length);
}

GChecksum *rp_key_begin(const char *kind) {
  GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
  rp_key_add_text(checksum, kind);
  return checksum;
}

void rp_key_add_bytes(GChecksum *checksum, GBytes *bytes) {
  add_field(checksum, g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes));
}

void rp_key_add_text(GChecksum *checksum, const char *text) {
  add_field(checksum, text, text ? strlen(text) : 0);
}

void rp_key_add_strings(GChecksum *checksum, const GPtrArray *strings) {
  add_field(checksum, &strings->len, sizeof strings->len);
  for (unsigned i = 0; i < strings->len; i++)
    rp_key_add_text(checksum, strings->pdata[i]);
}

void rp_key_add_file_metadata(GChecksum *checksum, const char *path) {
  struct stat file;
  if (!path || stat(path, &file) != 0)
    file = (struct stat){0};
  uint64_t metadata[] = {file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
  add_field(checksum, metadata, sizeof metadata);
}

RpKey rp_key_end(GChecksum *checksum) {
  RpKey key;
  g_strlcpy(key.hex, g_checksum_get_string(checksum), sizeof key.hex);
  g_checksum_free(checksum);
  return key;
}

RpKey rp_key_from_bytes(GBytes *bytes) {
  GChecksum *checksum = rp_key_begin("bytes");
  rp_key_add_bytes(checksum, bytes);
  return rp_key_end(checksum);
}
