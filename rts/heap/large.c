#include "rts/heap/large.h"

#include <string.h>

#include "rts/base/sizes.h"
#include "rts/heap/heap.h"

static size_t get_run_bytes(const RpRun *run) {
  return (size_t)run->page_count * RP_PAGE_BYTES;
}

static size_t get_free_list_index(size_t page_count) {
  return rp_min(page_count, RP_FREE_LISTS) - 1;
}

static void add_free_run(RpLargeSpace *space, uint32_t page, uint32_t page_count) {
  uint32_t *list = &space->free[get_free_list_index(page_count)];
  space->runs[page] = (RpRun){.page_count = page_count, .next = *list, .state = RP_RUN_FREE};
  *list = page;
}

static void set_frontier(RpLargeSpace *space, uint32_t page) {
  space->frontier = page;
  RP_STORE_RELAXED(space->range.start, (RpWord)rp_get_page_address(space, page));
  space->range.size_bytes = (size_t)(space->end_page - page) * RP_PAGE_BYTES;
}

void rp_large_init(RpLargeSpace *space, RpRange region, RpRun *runs) {
  *space = (RpLargeSpace){
      .base = region.start, .runs = runs, .end_page = region.size_bytes / RP_PAGE_BYTES};
  set_frontier(space, space->end_page);
}

// Allocates the highest pages of a free run, because those are released last. Returns the first
// page, or 0 if no run is long enough.
static uint32_t allocate_from_free_lists(RpLargeSpace *space, size_t page_count) {
  for (size_t list = get_free_list_index(page_count); list < RP_FREE_LISTS; list++) {
    for (uint32_t *link = &space->free[list]; *link; link = &space->runs[*link].next) {
      uint32_t page = *link;
      RpRun run = space->runs[page];
      if (run.page_count < page_count)
        continue;
      *link = run.next;
      if (run.page_count > page_count)
        add_free_run(space, page, run.page_count - page_count);
      space->freed_bytes -= rp_min(space->freed_bytes, page_count * RP_PAGE_BYTES);
      return page + run.page_count - page_count;
    }
  }
  return 0;
}

void *rp_large_allocate(RpLargeSpace *space, size_t size_bytes, size_t max_growth_bytes) {
  size_t page_count = (size_bytes + RP_PAGE_BYTES - 1) / RP_PAGE_BYTES;
  uint32_t page = allocate_from_free_lists(space, page_count);
  if (!page) {
    if (page_count > max_growth_bytes / RP_PAGE_BYTES || page_count >= space->frontier)
      return nullptr;
    page = space->frontier - page_count;
    set_frontier(space, page);
  }
  space->runs[page] =
      (RpRun){.page_count = page_count, .next = space->young, .state = RP_RUN_YOUNG};
  space->young = page;
  space->young_bytes += page_count * RP_PAGE_BYTES;
  return rp_get_page_address(space, page);
}

static char *align_address(const char *memory, size_t alignment_bytes, size_t offset_bytes) {
  return (char *)(rp_round_up((size_t)memory + offset_bytes, alignment_bytes) - offset_bytes);
}

void *rp_allocate_in_pinned_page(char **pinned_top, size_t size_bytes, size_t alignment_bytes,
                                 size_t offset_bytes) {
  char *object = align_address(*pinned_top, alignment_bytes, offset_bytes);
  if (!*pinned_top || (size_t)object + size_bytes > rp_round_up((size_t)*pinned_top, RP_PAGE_BYTES))
    return nullptr;
  *pinned_top = object + size_bytes;
  return object;
}

void *rp_large_allocate_pinned(RpLargeSpace *space, char **pinned_top, size_t size_bytes,
                               size_t alignment_bytes, size_t offset_bytes,
                               size_t max_growth_bytes) {
  size_t padded_bytes = size_bytes + alignment_bytes;
  char *start = rp_large_allocate(space, padded_bytes, max_growth_bytes);
  if (!start)
    return nullptr;
  char *object = align_address(start, alignment_bytes, offset_bytes);
  RpRun *run = rp_get_run(space, (RpWord)start);
  run->pinned = true;
  size_t page_offset = (size_t)(object - start) / RP_PAGE_BYTES;
  run[page_offset].page_offset = page_offset;
  if (padded_bytes <= RP_PAGE_BYTES / 2)
    *pinned_top = object + size_bytes;
  return object;
}

static void promote_run(RpLargeSpace *space, RpRun *run) {
  run->marked = false;
  run->state = RP_RUN_OLD;
  space->old_bytes += get_run_bytes(run);
}

static void clear_young_list(RpLargeSpace *space) {
  space->young = 0;
  space->young_bytes = 0;
}

// Allocation continues in a pinned page that survives. Pinned objects hold no pointers, so they may
// be allocated in an old page.
void rp_drop_dead_pinned_page(const RpLargeSpace *space, char **pinned_top, bool major) {
  if (!*pinned_top)
    return;
  const RpRun *run = rp_get_run(space, (RpWord)*pinned_top - 1);
  if (!run->marked && (major || run->state == RP_RUN_YOUNG))
    *pinned_top = nullptr;
}

void rp_large_sweep_young(RpLargeSpace *space) {
  for (uint32_t page = space->young, next; page; page = next) {
    RpRun *run = &space->runs[page];
    next = run->next;
    if (run->marked) {
      promote_run(space, run);
    } else {
      space->freed_bytes += get_run_bytes(run);
      add_free_run(space, page, run->page_count);
    }
  }
  clear_young_list(space);
}

void rp_large_sweep_all(RpLargeSpace *space) {
  space->old_bytes = 0;
  space->freed_bytes = 0;
  clear_young_list(space);
  for (uint32_t page = space->frontier; page < space->end_page;
       page += space->runs[page].page_count) {
    uint32_t end = page;
    while (end < space->end_page && !space->runs[end].marked)
      end += space->runs[end].page_count;
    if (end == page)
      promote_run(space, &space->runs[page]);
    else
      space->runs[page] = (RpRun){.page_count = end - page, .state = RP_RUN_FREE};
  }
}

// Afterwards each free list is in descending order of address.
void rp_large_release(RpLargeSpace *space, size_t keep_free_bytes) {
  memset(space->free, 0, sizeof space->free);
  size_t free_bytes = space->range.size_bytes - space->old_bytes;
  size_t excess_pages = (free_bytes - rp_min(free_bytes, keep_free_bytes)) / RP_PAGE_BYTES;
  for (uint32_t page = space->frontier, end; page < space->end_page; page = end) {
    end = page + space->runs[page].page_count;
    if (space->runs[page].state != RP_RUN_FREE)
      continue;
    uint32_t first_kept = page + rp_min(excess_pages, end - page);
    excess_pages -= first_kept - page;
    rp_release_pages(rp_get_page_address(space, page), rp_get_page_address(space, first_kept));
    rp_release_pages(&space->runs[page + 1], &space->runs[first_kept]);
    if (page == space->frontier)
      set_frontier(space, page = first_kept);
    if (page < end)
      add_free_run(space, page, end - page);
  }
}
