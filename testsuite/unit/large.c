// The space of large and pinned objects, with the test setting the marks instead of the collector.
#include <glib.h>

#include "testsuite/unit/fixture.h"
#include "testsuite/unit/tap.h"

enum { SEED = 3, ROUND_COUNT = 60, ALLOCATIONS_PER_ROUND = 40 };

typedef struct Block {
  unsigned char *start;
  size_t size_bytes;
  unsigned char fill;
} Block;

static char *pinned_top;

static void *allocate_aligned(RpLargeSpace *space, size_t size_bytes, size_t alignment_bytes,
                              size_t offset_bytes) {
  return rp_allocate_in_pinned_page(&pinned_top, size_bytes, alignment_bytes, offset_bytes)
             ?: rp_large_allocate_pinned(space, &pinned_top, size_bytes, alignment_bytes,
                                         offset_bytes, SIZE_MAX);
}

static RpRun *get_run(const RpLargeSpace *space, const void *object) {
  return rp_get_run(space, rp_tag_other(object));
}

static size_t choose_size_bytes(GRand *random, int min_words, int limit_words) {
  return (size_t)g_rand_int_range(random, min_words, limit_words) * sizeof(RpWord);
}

// The result's `start` is NULL if the allocation does not have the requested alignment.
static Block allocate_random_block(RpLargeSpace *space, GRand *random) {
  Block block = {.fill = g_rand_int_range(random, 1, 256)};
  size_t alignment_bytes = RP_PAGE_BYTES;
  size_t offset_bytes = 0;
  if (g_rand_boolean(random)) {
    int limit_words = g_rand_int_range(random, 0, 10) ? 4000 : 50000;
    block.size_bytes = choose_size_bytes(random, RP_LARGE_OBJECT_WORDS, limit_words);
    block.start = rp_large_allocate(space, block.size_bytes, SIZE_MAX);
  } else {
    alignment_bytes = sizeof(RpWord) << g_rand_int_range(random, 0, 13);
    offset_bytes = offsetof(RpByteArray, bytes);
    block.size_bytes = choose_size_bytes(random, 2, g_rand_int_range(random, 0, 4) ? 40 : 1500);
    block.start = allocate_aligned(space, block.size_bytes, alignment_bytes, offset_bytes);
  }
  if (((RpWord)block.start + offset_bytes) % alignment_bytes)
    block.start = nullptr;
  return block;
}

static bool is_intact(const RpLargeSpace *space, Block block) {
  const RpRun *run = get_run(space, block.start);
  const unsigned char *first = rp_get_page_address(space, (size_t)(run - space->runs));
  return run->state == RP_RUN_OLD && !run->marked && first <= block.start &&
         block.start + block.size_bytes <= first + (size_t)run->page_count * RP_PAGE_BYTES &&
         block.start[0] == block.fill &&
         memcmp(block.start, block.start + 1, block.size_bytes - 1) == 0;
}

// After a sweep, every page is in an old run or on a free list.
static bool are_all_pages_accounted_for(const RpLargeSpace *space) {
  size_t free_pages = 0;
  for (size_t list = 0; list < RP_FREE_LISTS; list++)
    for (uint32_t page = space->free[list]; page; page = space->runs[page].next)
      free_pages += space->runs[page].page_count;
  return space->young_bytes == 0 &&
         free_pages + space->old_bytes / RP_PAGE_BYTES == space->end_page - space->frontier;
}

// Drops some blocks from `first` on, and marks the others.
static void mark_random_blocks(RpLargeSpace *space, GRand *random, GArray *blocks, size_t first,
                               bool major) {
  for (size_t i = blocks->len; i-- > first;) {
    RpRun *run = get_run(space, g_array_index(blocks, Block, i).start);
    if (g_rand_boolean(random))
      g_array_remove_index_fast(blocks, i);
    else if (major || run->state == RP_RUN_YOUNG)
      run->marked = true;
  }
}

static void sweep_young(RpLargeSpace *space) {
  rp_drop_dead_pinned_page(space, &pinned_top, false);
  rp_large_sweep_young(space);
}

static void sweep_all(RpLargeSpace *space, size_t keep_free_bytes) {
  rp_drop_dead_pinned_page(space, &pinned_top, true);
  rp_large_sweep_all(space);
  rp_large_release(space, keep_free_bytes);
}

static void test_random_allocations(RpCap *cap, [[maybe_unused]] void *context) {
  RpLargeSpace *space = &cap->heap->large;
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(Block));
  bool aligned = true, intact = true, accounted = true;
  size_t allocated_bytes = 0;
  for (int round = 0; round < ROUND_COUNT; round++) {
    size_t old_count = blocks->len;
    for (int i = 0; i < ALLOCATIONS_PER_ROUND; i++) {
      Block block = allocate_random_block(space, random);
      if (!(aligned &= block.start != nullptr))
        break;
      memset(block.start, block.fill, block.size_bytes);
      g_array_append_val(blocks, block);
    }
    allocated_bytes += space->young_bytes;
    bool major = round % 4 == 3;
    mark_random_blocks(space, random, blocks, major ? 0 : old_count, major);
    if (major)
      sweep_all(space, choose_size_bytes(random, 0, 100000));
    else
      sweep_young(space);
    for (size_t i = 0; i < blocks->len; i++)
      intact &= is_intact(space, g_array_index(blocks, Block, i));
    accounted &= are_all_pages_accounted_for(space);
  }
  TAP_OK(aligned, "blocks have the requested alignment");
  TAP_OK(intact, "marked blocks keep their bytes, and lie in old runs");
  TAP_OK(accounted, "after a sweep, every page is in an old run or on a free list");
  TAP_OK(space->range.size_bytes < allocated_bytes / 4, "freed pages are reused");

  sweep_all(space, SIZE_MAX);
  TAP_EQUAL(space->old_bytes, 0, "a sweep with no marks frees every run");
  TAP_OK(rp_large_allocate(space, space->range.size_bytes, 0) == (void *)space->range.start,
         "freed runs coalesce into one");
  sweep_all(space, 0);
  TAP_EQUAL(space->range.size_bytes, 0, "released pages are returned to the old space");
}

static void *allocate_pinned(RpLargeSpace *space) {
  return allocate_aligned(space, 64, sizeof(RpWord), 0);
}

static void test_shared_page(RpCap *cap, [[maybe_unused]] void *context) {
  RpLargeSpace *space = &cap->heap->large;
  void *last = nullptr;
  for (int i = 0; i < RP_PAGE_BYTES / 64; i++)
    last = allocate_pinned(space);
  TAP_EQUAL(space->young_bytes, RP_PAGE_BYTES, "small pinned objects fill a page");
  RpRun *current = get_run(space, allocate_pinned(space));
  TAP_OK(current != get_run(space, last),
         "a pinned object starts a new page when the current page is full");
  current->marked = true;
  sweep_young(space);
  TAP_EQUAL(space->old_bytes, RP_PAGE_BYTES, "a shared page is retained or freed as a whole");
  sweep_young(space);
  current->marked = true;
  sweep_all(space, 0);
  TAP_OK(get_run(space, allocate_pinned(space)) == current,
         "pinned allocation continues in a live page");
  sweep_all(space, 0);
  TAP_EQUAL(get_run(space, allocate_pinned(space))->state, RP_RUN_YOUNG,
            "pinned allocation does not continue in a freed old page");
  sweep_young(space);
  TAP_EQUAL(get_run(space, allocate_pinned(space))->state, RP_RUN_YOUNG,
            "pinned allocation does not continue in a freed young page");
}

static void test_full_space(RpCap *cap, [[maybe_unused]] void *context) {
  RpLargeSpace *space = &cap->heap->large;
  size_t growth_bytes = 8 * RP_PAGE_BYTES;
  TAP_OK(!rp_large_allocate(space, growth_bytes + 1, growth_bytes),
         "an allocation above the growth limit fails");
  TAP_OK(rp_large_allocate(space, growth_bytes, growth_bytes) != nullptr,
         "an allocation equal to the growth limit succeeds");
  TAP_OK(!rp_large_allocate_pinned(space, &pinned_top, 16, sizeof(RpWord), 0, 0),
         "a pinned allocation fails in a full space");
}

int main(void) {
  FixtureBody *tests[] = {test_random_allocations, test_shared_page, test_full_space};
  for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
    pinned_top = nullptr;
    TAP_OK(fixture_run(FIXTURE_OPTIONS("-DS"), tests[i], nullptr),
           "the runtime reports no fatal error");
  }
  return tap_done();
}
