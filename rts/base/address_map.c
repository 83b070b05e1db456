#include "rts/base/address_map.h"

#include <stdlib.h>
#include <string.h>

#include "reprise/base/failure.h"

enum { MIN_CAPACITY = 64 };

static void grow_map(RpCap *cap, RpAddressMap *map) {
  RpAddressMap new_map = {.capacity = map->capacity ? 2 * map->capacity : MIN_CAPACITY,
                          .count = map->count};
  new_map.entries = calloc(new_map.capacity, sizeof(RpMapEntry));
  if (!new_map.entries)
    rp_fail_out_of_memory(cap);
  for (size_t i = 0; i < map->capacity; i++)
    if (map->entries[i].key)
      *rp_map_probe(&new_map, map->entries[i].key) = map->entries[i];
  free(map->entries);
  *map = new_map;
}

void rp_map_insert(RpCap *cap, RpAddressMap *map, RpWord key, RpWord value) {
  if (2 * map->count >= map->capacity)
    grow_map(cap, map);
  *rp_map_probe(map, key) = (RpMapEntry){key, value};
  map->count++;
}

size_t rp_map_get_or_assign_id(RpCap *cap, RpAddressMap *map, RpWord key) {
  const RpWord *existing_id = rp_map_find(map, key);
  if (existing_id)
    return *existing_id;
  rp_map_insert(cap, map, key, map->count + 1);
  return map->count;
}

void rp_map_clear(RpAddressMap *map) {
  if (map->count)
    memset(map->entries, 0, map->capacity * sizeof(RpMapEntry));
  map->count = 0;
}

void rp_map_free(RpAddressMap *map) {
  free(map->entries);
  *map = (RpAddressMap){0};
}
