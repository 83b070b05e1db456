#include "stg/util/arena.h"

#include <stddef.h>
#include <string.h>

#ifndef RP_ARENA_BLOCK_BYTES
#define RP_ARENA_BLOCK_BYTES (64 * 1024)
#endif

enum { BLOCK_BYTES = RP_ARENA_BLOCK_BYTES };

typedef struct OwnedObject {
  void *object;
  GDestroyNotify destroy;
} OwnedObject;

struct RpArena {
  GArray *owned;
  char *next;
  size_t remaining_bytes;
};

RpArena *rp_arena_new(void) {
  RpArena *arena = g_new0(RpArena, 1);
  arena->owned = g_array_new(false, false, sizeof(OwnedObject));
  return arena;
}

void rp_arena_free(RpArena *arena) {
  for (size_t i = arena->owned->len; i-- > 0;) {
    OwnedObject owned = g_array_index(arena->owned, OwnedObject, i);
    owned.destroy(owned.object);
  }
  g_array_unref(arena->owned);
  g_free(arena);
}

void *rp_arena_own(RpArena *arena, void *object, GDestroyNotify destroy) {
  OwnedObject owned = {object, destroy};
  g_array_append_val(arena->owned, owned);
  return object;
}

void *rp_arena_allocate(RpArena *arena, size_t size_bytes) {
  size_bytes = (MAX(size_bytes, 1) + sizeof(void *) - 1) & -sizeof(void *);
  if (size_bytes > BLOCK_BYTES / 4)
    return rp_arena_own(arena, g_malloc0(size_bytes), g_free);
  if (size_bytes > arena->remaining_bytes) {
    arena->next = rp_arena_own(arena, g_malloc0(BLOCK_BYTES), g_free);
    arena->remaining_bytes = BLOCK_BYTES;
  }
  void *memory = arena->next;
  arena->next += size_bytes;
  arena->remaining_bytes -= size_bytes;
  return memory;
}

void *rp_arena_copy(RpArena *arena, const void *source, size_t size_bytes) {
  void *copy = rp_arena_allocate(arena, size_bytes);
  return size_bytes ? memcpy(copy, source, size_bytes) : copy;
}

char *rp_arena_printf(RpArena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return rp_arena_copy(arena, text, strlen(text) + 1);
}
