// Interposes on malloc, mmap and pthread_create, including the calls from libc, GMP and libffi.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Fails allocations `first` to `last`, counted from 1 at this call. (0, 0) fails none.
void fail_allocations(size_t first, size_t last);
// Fails any malloc that would exceed current usage plus `additional_bytes`. 0 removes the limit.
void limit_additional_bytes(size_t additional_bytes);
bool has_injected_failure(void);
size_t get_allocated_bytes(void);
