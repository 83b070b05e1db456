// Stable pointers: references to heap objects that C code may store. Each is a root until freed.
//
// A stable pointer encodes the index of a table entry and that entry's generation, which is
// incremented when the entry is freed. A freed stable pointer is therefore detected even after its
// entry is reused. NULL is never a stable pointer.
#pragma once

#include "rts/base/vector.h"
#include "rts/object/layout.h"

// A zero-initialised table is empty.
typedef struct RpStablePointers {
  RpVector entries;
  RpVector young;           // the indices of the entries that may point at young objects
  uint32_t first_free;      // an index plus 1, or 0
  bool in_minor_collection; // true during a minor collection
} RpStablePointers;

// These functions never collect. To dereference or free `stable`, it must be live.
void *rp_stable_pointer_new(RpCap *cap, RpWord object);
bool rp_stable_pointer_is_live(RpCap *cap, const void *stable);
RpWord rp_stable_pointer_dereference(RpCap *cap, const void *stable);
void rp_stable_pointer_free(RpCap *cap, const void *stable);

// Called by rts/runtime/roots.c.
void rp_stable_pointers_before_collection(RpCap *cap, bool major);
void rp_stable_pointers_visit(RpCap *cap, RpVisitor visitor);
void rp_stable_pointers_after_collection(RpCap *cap);

void rp_stable_pointers_destroy(RpStablePointers *table);
