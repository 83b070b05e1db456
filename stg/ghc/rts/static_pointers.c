// The static pointer table. Each module adds its rows to one section: exporter/StaticPointers.hs.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct RpGhcStaticPointer {
  uint64_t key[2];
  void *(*get)(long index); // a foreign export, which returns the address of the static object
  long index;
} RpGhcStaticPointer;

#define SECTION_BOUND(name) __asm__(name) __attribute__((weak, visibility("hidden")))
extern RpGhcStaticPointer first_row[] SECTION_BOUND("__start_rp_static_pointers");
extern RpGhcStaticPointer end_of_rows[] SECTION_BOUND("__stop_rp_static_pointers");

static int compare_keys(const void *a, const void *b) {
  return memcmp(a, b, sizeof first_row->key);
}

int hs_spt_key_count(void) {
  return (int)(end_of_rows - first_row);
}

[[gnu::constructor]] static void sort_rows(void) {
  if (hs_spt_key_count() > 0)
    qsort(first_row, hs_spt_key_count(), sizeof *first_row, compare_keys);
}

int hs_spt_keys(void **keys, int capacity) {
  int count = capacity < hs_spt_key_count() ? capacity : hs_spt_key_count();
  for (int i = 0; i < count; i++)
    keys[i] = first_row[i].key;
  return count;
}

void *rp_ghc_find_static_pointer(const uint64_t *key) {
  if (hs_spt_key_count() == 0)
    return nullptr;
  const RpGhcStaticPointer *row =
      bsearch(key, first_row, hs_spt_key_count(), sizeof *row, compare_keys);
  return row ? row->get(row->index) : nullptr;
}
