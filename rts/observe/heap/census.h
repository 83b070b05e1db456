// Measuring the live heap.
//
// Note [Heap census]
// ~~~~~~~~~~~~~~~~~~
// A census is a breadth-first search from the collector's roots, which changes no object. It adds
// each object and frame to a *retainer*: a node of a tree that stands for a sequence of info tables
// from a root. An object whose info table is already on the path joins that ancestor, so a list or
// a chain of thunks is one node, and the tree stays small however large the heap is.
//
// An object that several paths reach is counted once, on a shortest path.
#pragma once

#include "rts/base/vector.h"
#include "rts/object/layout.h"

typedef struct RpRetainer {
  const RpInfo *info; // for a CAF, that of its thunk
  uint32_t parent;    // an earlier index; retainer 0 is the root of the tree
  uint8_t word;       // the index of the parent's variable that holds the objects, or 0
  uint8_t depth;
  bool is_caf;
  RpWord bytes; // excluding those of the children
  RpWord object_count;
} RpRetainer;

typedef struct RpCensus {
  RpVector retainers; // of RpRetainer
  RpWord live_bytes;
  RpRange objects;
  uint8_t *marks; // a bit for each word of `objects`
} RpCensus;

// Must be called at the end of a collection.
RpCensus rp_take_census(RpCap *cap);
void rp_free_census(RpCensus *census);

// `pointer` must be in the heap.
bool rp_is_counted(const RpCensus *census, RpWord pointer);

RP_INLINE size_t rp_count_retainers(const RpVector *retainers) {
  return retainers->count / RP_WORDS_OF(RpRetainer);
}

RP_INLINE RpRetainer *rp_get_retainer(const RpVector *retainers, size_t index) {
  return (RpRetainer *)retainers->items + index;
}
