// Stable names: a small unique object for each object whose stable name has been requested.
//
// Note [Stable names]
// ~~~~~~~~~~~~~~~~~~~
// The semantics are those of Peyton Jones, Marlow and Elliott, "Stretching the storage manager"
// (1999). The table maps an object's address to its stable name. An entry keeps neither of them
// alive, and is removed when either dies. Addresses change, so a collection removes the entries
// that it may affect and reinserts them after all objects have moved. Entries whose object and name
// are both old are in a separate map, which a minor collection skips.
#pragma once

#include "rts/base/address_map.h"
#include "rts/base/vector.h"
#include "rts/gc/gc.h"
#include "rts/object/layout.h"

// A zero-initialised table is empty.
typedef struct RpStableNames {
  RpAddressMap young;
  RpAddressMap old;
  RpVector moving; // during a collection: pairs of an object and its name
  RpWord next_name_id;
} RpStableNames;

// Allocates from cap->hp if `object` has no stable name yet.
RpWord rp_get_stable_name(RpCap *cap, RpWord object);

// Called by rts/runtime/roots.c. rp_stable_names_sweep must run after all tracing has finished.
void rp_stable_names_sweep(RpCollector *collector);
void rp_stable_names_visit(RpCap *cap, RpVisitor visitor);
void rp_stable_names_after_collection(RpCap *cap);

void rp_stable_names_destroy(RpStableNames *table);
