#include "rts/runtime/gmp_memory.h"

#include <gmp.h>
#include <stdlib.h>

#include "reprise/base/failure.h"

// Weak, so that these references alone do not make a program load GMP.
extern typeof(mp_get_memory_functions) mp_get_memory_functions __attribute__((weak));
extern typeof(mp_set_memory_functions) mp_set_memory_functions __attribute__((weak));

static void *exit_if_null(void *memory) {
  if (memory)
    return memory;
  rp_print_error("out of memory");
  exit(RP_EXIT_OUT_OF_MEMORY);
}

static void *allocate(size_t size_bytes) {
  return exit_if_null(malloc(size_bytes));
}

static void *reallocate(void *memory, [[maybe_unused]] size_t old_bytes, size_t new_bytes) {
  return exit_if_null(realloc(memory, new_bytes));
}

typedef struct Allocator {
  void *(*allocate)(size_t);
  void *(*reallocate)(void *, size_t, size_t);
  void (*release)(void *, size_t);
} Allocator;

// Passing NULL selects GMP's default functions. They also use malloc, so existing blocks stay
// valid.
void rp_install_gmp_allocator(void) {
  if (!mp_get_memory_functions || !mp_set_memory_functions)
    return;
  Allocator current;
  Allocator defaults;
  mp_get_memory_functions(&current.allocate, &current.reallocate, &current.release);
  mp_set_memory_functions(nullptr, nullptr, nullptr);
  mp_get_memory_functions(&defaults.allocate, &defaults.reallocate, &defaults.release);
  if (current.allocate == defaults.allocate && current.reallocate == defaults.reallocate)
    mp_set_memory_functions(allocate, reallocate, current.release);
  else
    mp_set_memory_functions(current.allocate, current.reallocate, current.release);
}

void rp_require_memory(RpCap *cap, size_t size_bytes) {
  // Volatile, or the compiler would remove the call.
  void *volatile memory = malloc(size_bytes);
  if (!memory)
    rp_fail_out_of_memory(cap);
  free(memory);
}
