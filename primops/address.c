#include "reprise/primops/address.h"

#include <stddef.h>

#include "reprise/primops/guard.h"

// rp_guard_not_null and rp_guard_aligned serve any primop whose first argument is the address.
const char *rp_guard_not_null(const void *address, ...) {
  return address == nullptr ? "the address is null" : nullptr;
}

const char *rp_guard_aligned(const void *address, ...) {
  if ((uintptr_t)address % sizeof(RpWord) != 0)
    return rp_format_guard_error("address %p is not a multiple of 8", address);
  return rp_guard_not_null(address);
}

const char *rp_guard_address_divisor(const void *address, RpWord divisor) {
  return rp_guard_divisor((uintptr_t)address, divisor);
}
