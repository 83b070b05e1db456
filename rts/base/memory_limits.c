#include "rts/base/memory_limits.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "rts/base/cgroup.h"
#include "rts/base/sizes.h"

size_t rp_get_physical_memory_bytes(void) {
  return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

// The zero-based columns of /proc/self/statm.
enum { STATM_SIZE = 0, STATM_DATA = 5 };

static size_t read_mapped_bytes(int column) {
  char text[256];
  rp_read_small_file("/proc/self/statm", text, sizeof text);
  char *next = text;
  size_t page_count = 0;
  for (int i = 0; i <= column; i++)
    page_count = strtoull(next, &next, 10);
  return page_count * (size_t)sysconf(_SC_PAGESIZE);
}

static void apply_resource_limit(RpMappingLimit *limit, int resource, int statm_column) {
  struct rlimit value;
  if (getrlimit(resource, &value) != 0 || value.rlim_cur == RLIM_INFINITY)
    return;
  size_t unused_bytes = value.rlim_cur - rp_min(value.rlim_cur, read_mapped_bytes(statm_column));
  limit->total_bytes = rp_min(limit->total_bytes, value.rlim_cur);
  limit->unused_bytes = rp_min(limit->unused_bytes, unused_bytes);
}

RpMappingLimit rp_get_mapping_limit(void) {
  RpMappingLimit limit = {SIZE_MAX, SIZE_MAX};
  apply_resource_limit(&limit, RLIMIT_AS, STATM_SIZE);
  apply_resource_limit(&limit, RLIMIT_DATA, STATM_DATA);
  return limit;
}
