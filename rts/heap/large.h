// The space of objects that never move, allocated in runs of pages from segregated free lists. A
// run holds one large object or, if it is a single page, any number of small pinned objects that
// are freed together.
//
// A run is young until it has survived one collection, so a minor collection can free it.
// The space grows down from the end of its region. Page 0 is never used, so 0 can end a list.
#pragma once

#include "reprise/base/capability.h"

enum {
  RP_PAGE_BYTES = 4096,
  RP_LARGE_OBJECT_WORDS = 1024,
  RP_FREE_LISTS = 64,
};

typedef enum RpRunState { RP_RUN_FREE, RP_RUN_YOUNG, RP_RUN_OLD } RpRunState;

// Each page has an RpRun. Only two are valid for a run: the entry of its first page, and the entry
// of the page where an aligned object starts, whose `page_offset` leads back to the first.
typedef struct RpRun {
  uint32_t page_count;
  uint32_t next; // in the young list or a free list
  uint32_t page_offset;
  uint8_t state;
  bool marked;
  bool pinned; // the objects hold no pointers, and may start after the start of the run
} RpRun;

typedef struct RpLargeSpace {
  RpRange range; // from the frontier to the end; mutators read `start` without the lock
  RpWord base;   // the address of page 0
  RpRun *runs;
  uint32_t frontier; // the lowest page that is in a run
  uint32_t end_page;
  uint32_t young;
  uint32_t free[RP_FREE_LISTS]; // by page count; the last list holds all longer runs
  size_t young_bytes;
  size_t old_bytes;
  size_t freed_bytes; // freed by minor collections, and not yet reused
} RpLargeSpace;

// `runs` has an element for each page of `region`.
void rp_large_init(RpLargeSpace *space, RpRange region, RpRun *runs);

// Both return NULL if the space would have to grow by more than `max_growth_bytes`. A small pinned
// object starts a shared page, and `*pinned_top` is then set to the end of the object.
void *rp_large_allocate(RpLargeSpace *space, size_t size_bytes, size_t max_growth_bytes);
void *rp_large_allocate_pinned(RpLargeSpace *space, char **pinned_top, size_t size_bytes,
                               size_t alignment_bytes, size_t offset_bytes,
                               size_t max_growth_bytes);

// Allocates in the shared page at `*pinned_top`. Returns NULL if that is NULL or the page is full.
void *rp_allocate_in_pinned_page(char **pinned_top, size_t size_bytes, size_t alignment_bytes,
                                 size_t offset_bytes);

// Sets `*pinned_top` to NULL if the following sweep frees its page.
void rp_drop_dead_pinned_page(const RpLargeSpace *space, char **pinned_top, bool major);

// Free the unmarked young runs, or all unmarked runs. The marked runs become old and unmarked.
void rp_large_sweep_young(RpLargeSpace *space);
void rp_large_sweep_all(RpLargeSpace *space);

// Must follow rp_large_sweep_all. Rebuilds the free lists, returns the memory of free runs to the
// OS, except for the highest `keep_free_bytes`, and moves the frontier up past released pages.
void rp_large_release(RpLargeSpace *space, size_t keep_free_bytes);

RP_INLINE RpRun *rp_get_run(const RpLargeSpace *space, RpWord address) {
  RpRun *run = &space->runs[(address - space->base) / RP_PAGE_BYTES];
  return run - run->page_offset;
}

RP_INLINE void *rp_get_page_address(const RpLargeSpace *space, size_t page) {
  return (void *)(space->base + page * RP_PAGE_BYTES);
}
