// The process's memory limits. SIZE_MAX means no limit.
#pragma once

#include <stddef.h>

size_t rp_get_physical_memory_bytes(void);

// The limit that RLIMIT_AS and RLIMIT_DATA put on private, writable mappings.
typedef struct RpMappingLimit {
  size_t total_bytes;
  size_t unused_bytes;
} RpMappingLimit;

RpMappingLimit rp_get_mapping_limit(void);
