// The partitions of the young spaces, and allocation by several capabilities at once.
#include "reprise/primops/bytes.h"
#include "testsuite/unit/heap_fixture.h"
#include "testsuite/unit/tap.h"

enum { CAP_COUNT = 4, ARRAYS_PER_CAP = 500 };

static bool is_nursery_found(const RpCap *cap) {
  RpRange nursery = rp_get_nursery_range(cap);
  RpWord last = nursery.start + nursery.size_bytes - 1;
  return rp_is_young(cap, nursery.start) && rp_is_young(cap, last) &&
         rp_find_nursery_index(cap->heap, nursery.start) == (int)cap->index &&
         rp_find_nursery_index(cap->heap, last) == (int)cap->index;
}

static void test_partitions(void) {
  HeapFixture *fixture = fixture_new_heap(FIXTURE_OPTIONS("-DS"), 2, 1);
  const RpHeap *heap = &fixture->heap;
  RpCap *first = fixture->runtime.cap;
  fixture->roots[0] = fixture_cons(&first->hp, 1, fixture_get_unit());
  rp_collect(first, false); // swaps the survivor spaces
  RpCap *last = first;
  bool are_found = is_nursery_found(first);
  for (RpCap *cap; (cap = fixture_add_capability(fixture)); last = cap)
    are_found &= is_nursery_found(cap);
  TAP_EQUAL(fixture->runtime.cap_count, heap->partition_count,
            "capabilities can be added until no partition is left");
  TAP_OK(are_found, "an address in a nursery gives the index of its capability");
  TAP_EQUAL(rp_find_nursery_index(heap, fixture->roots[0]), -1, "a survivor is in no nursery");
  TAP_EQUAL(rp_find_nursery_index(heap, fixture_get_unit()), -1,
            "a static object is in no nursery");

  fixture->has_reliable_helpers = true;
  fixture->roots[0] = fixture_cons(&last->hp, 2, fixture->roots[0]);
  rp_collect(first, false);
  const FixtureCell *cell = fixture_as_cell(fixture->roots[0]);
  TAP_OK(cell->number == 2 && rp_range_contains(heap->survivors, (RpWord)cell),
         "a new object stays young when the roots of another capability reach it");
  TAP_OK(fixture_as_cell(cell->next)->number == 1 && rp_is_old(heap, cell->next),
         "a survivor is promoted");
  TAP_EQUAL(rp_read_statistics(last).minor_collections, 2,
            "a capability that has led no collection reads the heap's counters");
  TAP_EQUAL(rp_read_statistics(last).allocated_bytes, 2 * sizeof(FixtureCell),
            "allocated_bytes is the sum over the capabilities");
  fixture_free_heap(fixture);
}

// Fills its share of the roots with large and small pinned arrays.
static void allocate_arrays(RpCap *cap, [[maybe_unused]] void *context) {
  RpWord *roots = fixture_get_heap_fixture(cap)->roots + cap->index * ARRAYS_PER_CAP;
  for (size_t i = 0; i < ARRAYS_PER_CAP; i++) {
    size_t size_bytes = i % 4 ? i : RP_LARGE_OBJECT_WORDS * sizeof(RpWord);
    roots[i] = i % 4 ? rp_new_pinned_bytes(cap, size_bytes, sizeof(RpWord))
                     : rp_new_bytes(cap, size_bytes);
    if (rp_is_pinned(cap, roots[i]) && !rp_is_old(cap->heap, roots[i]))
      memset(rp_get_byte_array_data(roots[i]), (int)cap->index + 1, size_bytes);
  }
}

static void test_concurrent_allocation(void) {
  HeapFixture *fixture =
      fixture_new_heap(FIXTURE_OPTIONS("-DS"), CAP_COUNT, CAP_COUNT * ARRAYS_PER_CAP);
  fixture->has_reliable_helpers = true;
  fixture_run_in_parallel(fixture->runtime.cap, allocate_arrays, nullptr, true);
  rp_collect(fixture->runtime.cap, true);
  bool are_intact = true;
  for (size_t i = 0; i < fixture->root_count; i++) {
    const RpByteArray *array = rp_untag_other(fixture->roots[i]);
    for (size_t j = 0; j < array->size_bytes; j++)
      are_intact &= array->bytes[j] == i / ARRAYS_PER_CAP + 1;
  }
  TAP_OK(are_intact, "large and pinned objects of concurrent capabilities do not overlap");
  fixture_free_heap(fixture);
}

int main(void) {
  test_partitions();
  test_concurrent_allocation();
  return tap_done();
}
