// Links x86-64 object files into the runtime's region: Note [Loading code].
#pragma once

#include <stdint.h>

#include "stg/util/error.h"

typedef struct RpLinker RpLinker;

RpLinker *rp_linker_new(uint64_t region_address);
void rp_linker_free(RpLinker *linker);

// Makes the members of the archive available to later links.
bool rp_linker_add_archive(RpLinker *linker, const char *path, GError **error);

// Loads `objects`, which are GBytes, and the archive members that they need; or fails and changes
// nothing. A symbol replaces an earlier one of the same name for later links. Every closure that
// is defined becomes a root.
bool rp_linker_load(RpLinker *linker, const GPtrArray *objects, GError **error);

// Defines `symbol` as `size_bytes` of zeroed data. Returns its address, or 0 on failure.
uint64_t rp_linker_allocate(RpLinker *linker, const char *symbol, size_t size_bytes,
                            GError **error);

// Removes `symbol`, so that it is no longer a root. Returns its address, or 0 if it was undefined.
uint64_t rp_linker_remove(RpLinker *linker, const char *symbol);
