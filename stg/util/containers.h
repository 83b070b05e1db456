// GLib containers that are freed with an arena.
#pragma once

#include "stg/util/arena.h"

static inline GPtrArray *rp_arena_list_new(RpArena *arena) {
  return rp_arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

// Appends `item` to `*list`, and creates the list first if `*list` is NULL.
static inline void rp_arena_append(RpArena *arena, GPtrArray **list, void *item) {
  if (!*list)
    *list = rp_arena_list_new(arena);
  g_ptr_array_add(*list, item);
}

static inline GArray *rp_arena_array_new(RpArena *arena, unsigned item_bytes) {
  return rp_arena_own(arena, g_array_new(false, false, item_bytes), (GDestroyNotify)g_array_unref);
}

static inline GHashTable *rp_arena_table_new(RpArena *arena, GHashFunc hash, GEqualFunc equal) {
  return rp_arena_own(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

// A table whose keys are compared by address.
static inline GHashTable *rp_arena_map_new(RpArena *arena) {
  return rp_arena_table_new(arena, nullptr, nullptr);
}
