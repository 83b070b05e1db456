// Handling allocation failure in GMP.
//
// Note [GMP and memory]
// ~~~~~~~~~~~~~~~~~~~~~
// GMP has one process-wide allocator, which must neither return without the memory nor longjmp. The
// default allocator aborts. A program owns its process, so it installs an allocator that exits like
// any other out-of-memory failure. An embedded runtime may neither replace the host's allocator nor
// end its process. So before each GMP call it checks that the worst-case amount of memory is
// available, and stops itself if not.
#pragma once

#include "rts/base/base.h"

// Does nothing if the program does not use GMP, or if its C code has already set an allocator.
void rp_install_gmp_allocator(void);

// RP_GMP_BYTES_PER_LIMB bounds GMP's allocation per operand limb. testsuite/faults/host.c tests it.
enum { RP_GMP_BYTES_PER_LIMB = 128, RP_GMP_MIN_ALLOCATING_LIMBS = 16 };

void rp_require_memory(RpCap *cap, size_t size_bytes);

// Must precede each GMP call that may allocate.
RP_INLINE void rp_check_gmp_memory(RpCap *cap, size_t limb_count) {
  if (limb_count >= RP_GMP_MIN_ALLOCATING_LIMBS && cap->runtime->options.embedded)
    rp_require_memory(cap, limb_count * RP_GMP_BYTES_PER_LIMB);
}
