// The address map, with key strides like those of objects, pages and scattered data.
#include "rts/base/address_map.h"
#include "testsuite/unit/fixture.h"
#include "testsuite/unit/tap.h"

enum { KEY_COUNT = 5000 };

static RpWord make_key(RpWord stride, size_t index) {
  return (index + 1) * stride;
}

// The keys with even indices are inserted; the others lie between them.
static bool has_only_even_keys(const RpAddressMap *map, RpWord stride, size_t end) {
  for (size_t i = 0; i < end; i++) {
    const RpWord *value = rp_map_find(map, make_key(stride, i));
    if (i % 2 ? value != nullptr : !value || *value != i)
      return false;
  }
  return map->count == end / 2;
}

static size_t find_longest_cluster(const RpAddressMap *map) {
  size_t longest = 0;
  for (size_t i = 0, length = 0; i < map->capacity; i++) {
    length = map->entries[i].key ? length + 1 : 0;
    longest = length > longest ? length : longest;
  }
  return longest;
}

static void test_stride(RpCap *cap, RpAddressMap *map, RpWord stride) {
  bool is_intact = true;
  for (size_t i = 0; i < 2 * KEY_COUNT; i += 2) {
    size_t capacity = map->capacity;
    rp_map_insert(cap, map, make_key(stride, i), i);
    if (map->capacity != capacity)
      is_intact &= has_only_even_keys(map, stride, i + 2);
  }
  TAP_OK(is_intact && has_only_even_keys(map, stride, 2 * KEY_COUNT),
         "stride %#lx: the map contains exactly the inserted keys", stride);
  TAP_OK(map->capacity >= 2 * KEY_COUNT && map->capacity < 4 * KEY_COUNT,
         "stride %#lx: the load factor is between 1/4 and 1/2", stride);
  TAP_OK(find_longest_cluster(map) < KEY_COUNT / 50, "stride %#lx: no cluster has 2%% of the keys",
         stride);
}

static void test_map(RpCap *cap, [[maybe_unused]] void *context) {
  static const RpWord strides[] = {8, 24, 4096, 1 << 20, 0x2545f4918};
  RpAddressMap map = {0};
  rp_map_clear(&map);
  TAP_OK(!rp_map_find(&map, 8), "a new map is empty");
  for (size_t i = 0; i < sizeof strides / sizeof strides[0]; i++) {
    rp_map_free(&map);
    test_stride(cap, &map, strides[i]);
  }
  rp_map_clear(&map);
  TAP_OK(map.count == 0 && find_longest_cluster(&map) == 0, "clearing a map removes every key");
  test_stride(cap, &map, 16);
  *rp_map_find(&map, 16) = 7;
  TAP_EQUAL(*rp_map_find(&map, 16), 7, "a value can be changed in place");
  rp_map_free(&map);
}

int main(void) {
  TAP_OK(fixture_run(FIXTURE_OPTIONS("-DS"), test_map, nullptr),
         "the runtime reports no fatal error");
  return tap_done();
}
