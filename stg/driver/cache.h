// A directory of build products, each stored under a key that covers all of its inputs.
//
// Note [Cache integrity]
// ~~~~~~~~~~~~~~~~~~~~~~
// An entry is created by an atomic rename, ends in a checksum of its key and contents, and is read
// into memory before use. So builds need no locks, any entry may be deleted at any time, and a
// corrupt entry is a cache miss. An unwritable cache only makes builds slower.
#pragma once

#include "stg/driver/key.h"
#include "stg/util/error.h"

typedef struct RpCache {
  char *directory;
  guint64 limit_bytes;
} RpCache;

// Reads the environment variables REPRISE_CACHE and REPRISE_CACHE_MB.
bool rp_cache_init(RpCache *cache, GError **error);
void rp_cache_clear(RpCache *cache);

// rp_cache_get returns NULL on a miss. Both functions are thread-safe.
GBytes *rp_cache_get(const RpCache *cache, const RpKey *key);
void rp_cache_put(const RpCache *cache, const RpKey *key, GBytes *contents);
