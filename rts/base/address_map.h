// A hash table from nonzero addresses to words, with Fibonacci hashing and linear probing. A
// zero-initialised map is empty.
#pragma once

#include "reprise/base/capability.h"

typedef struct RpMapEntry {
  RpWord key;
  RpWord value;
} RpMapEntry;

typedef struct RpAddressMap {
  RpMapEntry *entries; // an unused entry has the key 0
  size_t capacity;     // a power of two
  size_t count;
} RpAddressMap;

// Returns the entry of `key`, or the unused entry in which to insert it. map->capacity must not be
// 0.
RP_INLINE RpMapEntry *rp_map_probe(const RpAddressMap *map, RpWord key) {
  const RpWord golden_ratio = 0x9e3779b97f4a7c15;
  for (size_t i = key * golden_ratio >> 32;; i++) {
    RpMapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (RP_LIKELY(entry->key == key) || !entry->key)
      return entry;
  }
}

// Returns the address of the value of `key`, or NULL if `key` is absent.
RP_INLINE RpWord *rp_map_find(const RpAddressMap *map, RpWord key) {
  if (!map->count)
    return nullptr;
  RpMapEntry *entry = rp_map_probe(map, key);
  return entry->key ? &entry->value : nullptr;
}

// `key` must be absent.
void rp_map_insert(RpCap *cap, RpAddressMap *map, RpWord key, RpWord value);
// Returns the id of `key`. Ids are assigned from 1, in order of first use.
size_t rp_map_get_or_assign_id(RpCap *cap, RpAddressMap *map, RpWord key);
void rp_map_clear(RpAddressMap *map);
void rp_map_free(RpAddressMap *map);
