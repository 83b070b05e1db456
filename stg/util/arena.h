// A region allocator: all of an arena's memory is freed together. Each compilation allocates from
// one arena.
#pragma once

#include <glib.h>

typedef struct RpArena RpArena;

RpArena *rp_arena_new(void);
void rp_arena_free(RpArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RpArena, rp_arena_free)

// Returns zero-initialised memory.
void *rp_arena_allocate(RpArena *arena, size_t size_bytes);
void *rp_arena_copy(RpArena *arena, const void *source, size_t size_bytes);
char *rp_arena_printf(RpArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Registers `destroy` to be called on `object` when the arena is freed. Returns `object`.
void *rp_arena_own(RpArena *arena, void *object, GDestroyNotify destroy);

#define RP_NEW(arena, type, count) ((type *)rp_arena_allocate(arena, sizeof(type) * (count)))
