// Mark bits, and compaction of the old space.
#include "rts/gc/marks.h"
#include "testsuite/unit/fixture.h"
#include "testsuite/unit/tap.h"

enum { BLOCK_COUNT = 5, CELL_COUNT = 10000 };

static bool is_marking_exact(size_t index, size_t count) {
  RpMarkBlock marks[BLOCK_COUNT] = {{.bits = 1}};
  rp_mark_words(marks, index, count, false);
  for (size_t i = 0; i < BLOCK_COUNT * RP_BLOCK_WORDS; i++)
    if (rp_is_marked(marks, i) != (i == 0 || (index <= i && i < index + count)))
      return false;
  return true;
}

static void test_marks(void) {
  bool exact = true;
  for (size_t index = 0; index <= RP_BLOCK_WORDS + 1; index++)
    for (size_t count = 0; count <= 3 * RP_BLOCK_WORDS; count++)
      exact &= is_marking_exact(index, count);
  TAP_OK(exact, "marking sets exactly the bits of the range, for any start and length");
}

// Whether the list counts from 0, and its cells are adjacent in the old space.
static bool is_packed(const RpHeap *heap, RpWord list) {
  for (size_t number = 0; number < CELL_COUNT; number++) {
    const FixtureCell *cell = fixture_as_cell(list);
    if (cell->number != number || !rp_is_old(heap, list))
      return false;
    if (cell->next != fixture_get_unit() && fixture_as_cell(cell->next) != cell + 1)
      return false;
    list = cell->next;
  }
  return list == fixture_get_unit();
}

static void unlink_alternate_cells(RpCap *cap, RpWord list) {
  for (; list != fixture_get_unit(); list = fixture_as_cell(list)->next) {
    RpWord *next = &fixture_as_cell(list)->next;
    rp_write(cap, next, fixture_as_cell(*next)->next);
  }
}

static void test_sliding(RpCap *cap, [[maybe_unused]] void *context) {
  const RpHeap *heap = cap->heap;
  fixture_collect(cap, true);
  fixture_collect(cap, true);
  size_t base_bytes = cap->heap->statistics.live_bytes;
  RpWord list = fixture_get_unit();
  for (size_t number = CELL_COUNT; number--;)
    list = fixture_cons(&cap->hp, number, list);

  list = fixture_collect_with_root(cap, false, list);
  TAP_OK(rp_is_young(cap, list), "an object is still young after one collection");
  list = fixture_collect_with_root(cap, false, list);
  TAP_OK(is_packed(heap, list), "an object is old after two collections");
  TAP_OK(fixture_collect_with_root(cap, true, list) == list,
         "compaction moves nothing if every object is live");

  unlink_alternate_cells(cap, list);
  list = fixture_collect_with_root(cap, true, list);
  TAP_EQUAL(cap->heap->statistics.live_bytes - base_bytes, CELL_COUNT / 2 * sizeof(FixtureCell),
            "the live size is exact");
  TAP_OK(rp_get_space_used_bytes(&heap->old) < cap->heap->statistics.live_bytes * 21 / 20,
         "compaction removes the gaps between live objects");
  size_t survivor_count = 0;
  bool ordered = true;
  for (RpWord next; list != fixture_get_unit(); list = next, survivor_count++) {
    next = fixture_as_cell(list)->next;
    ordered &= fixture_as_cell(list)->number == 2 * survivor_count &&
               (next == fixture_get_unit() || next > list);
  }
  TAP_OK(ordered && survivor_count == CELL_COUNT / 2,
         "the survivors keep their contents and their order");

  fixture_collect(cap, true);
  TAP_EQUAL(cap->heap->statistics.live_bytes, base_bytes,
            "mark bits do not persist into the next collection");
}

int main(void) {
  test_marks();
  TAP_OK(fixture_run(FIXTURE_OPTIONS("-DS"), test_sliding, nullptr),
         "the runtime reports no fatal error");
  return tap_done();
}
