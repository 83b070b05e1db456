// The memory that holds loaded code and its static data.
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rts/embed/loader.h"

static const size_t region_bytes = 2 * (size_t)RP_LOADER_SEGMENT_BYTES;

// The farthest region ends 1.75 GB from this file's code, which leaves 256 MB for the executable.
enum { MAX_DISTANCE_REGIONS = 6 };

char *rp_reserve_code_region(void) {
  RpWord origin = (RpWord)rp_reserve_code_region & -region_bytes;
  // The highest address is tried first, so that the C heap has room to grow.
  for (int index = MAX_DISTANCE_REGIONS; index >= -MAX_DISTANCE_REGIONS; index--) {
    char *address = (char *)(origin + (RpWord)index * region_bytes);
    if (address &&
        mmap(address, region_bytes, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) == address)
      return address;
  }
  return nullptr;
}

// No page is writable and executable at once.
bool rp_write_code_region(char *region, RpWord address, const void *bytes, size_t size_bytes) {
  bool is_code = address < (RpWord)region + RP_LOADER_SEGMENT_BYTES;
  RpWord first_page = address & -(RpWord)getpagesize();
  size_t span_bytes = address + size_bytes - first_page;
  if (is_code && mprotect((void *)first_page, span_bytes, PROT_READ | PROT_WRITE) != 0)
    return false;
  memcpy((void *)address, bytes, size_bytes);
  return !is_code || mprotect((void *)first_page, span_bytes, PROT_READ | PROT_EXEC) == 0;
}

void rp_free_code_region(char *region) {
  if (region)
    munmap(region, region_bytes);
}
