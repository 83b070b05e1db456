// Identifiers that are unique in a runtime. A capability reserves a block of them at a time, so
// that the shared counter is rarely written.
#pragma once

#include "reprise/base/capability.h"

// A zero-initialised block is exhausted.
typedef struct RpIdBlock {
  RpWord last;
  RpWord end;
} RpIdBlock;

// `*counter` starts at 0, and the first id is 1. One capability's ids are consecutive.
RP_INLINE RpWord rp_allocate_id(RpIdBlock *block, RpWord *counter) {
  enum { BLOCK_IDS = 256 };
  if (RP_UNLIKELY(block->last == block->end)) {
    block->last = __atomic_fetch_add(counter, BLOCK_IDS, __ATOMIC_RELAXED);
    block->end = block->last + BLOCK_IDS;
  }
  return ++block->last;
}
