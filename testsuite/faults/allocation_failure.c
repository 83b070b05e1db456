// A program that is linked with this file reads FAIL_ALLOCATIONS="FIRST LAST" from its environment,
// and creates the file `failure_injected` when it reaches allocation FIRST.
#include "allocation_failure.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t);
void *__libc_calloc(size_t, size_t);
void *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);
void __libc_free(void *);

static struct {
  _Atomic size_t count, first, last, allocated_bytes, limit_bytes;
  _Atomic bool has_failed;
} state;

// glibc keeps what it allocates for an OS thread, to reuse it with the thread's stack.
static _Thread_local bool is_creating_thread;

void fail_allocations(size_t first, size_t last) {
  state.count = 0;
  state.first = first;
  state.last = last;
  state.has_failed = false;
}

void limit_additional_bytes(size_t additional_bytes) {
  state.limit_bytes = additional_bytes ? state.allocated_bytes + additional_bytes : 0;
  state.has_failed = false;
}

bool has_injected_failure(void) {
  return state.has_failed;
}

size_t get_allocated_bytes(void) {
  return state.allocated_bytes;
}

__attribute__((constructor)) static void read_environment(void) {
  char *text = getenv("FAIL_ALLOCATIONS");
  if (text) {
    size_t first = strtoul(text, &text, 10);
    fail_allocations(first, strtoul(text, NULL, 10));
  }
}

static bool should_fail(size_t size_bytes) {
  state.count++;
  if ((state.count < state.first || state.count > state.last) &&
      (!state.limit_bytes || state.allocated_bytes + size_bytes <= state.limit_bytes))
    return false;
  if (!state.has_failed)
    close(creat("failure_injected", 0600));
  state.has_failed = true;
  errno = ENOMEM;
  return true;
}

static void *record_allocation(void *memory) {
  if (!is_creating_thread)
    state.allocated_bytes += malloc_usable_size(memory);
  return memory;
}

void *malloc(size_t size_bytes) {
  return should_fail(size_bytes) ? NULL : record_allocation(__libc_malloc(size_bytes));
}

void *calloc(size_t count, size_t size_bytes) {
  return should_fail(count * size_bytes) ? NULL
                                         : record_allocation(__libc_calloc(count, size_bytes));
}

void *aligned_alloc(size_t alignment_bytes, size_t size_bytes) {
  return should_fail(size_bytes) ? NULL
                                 : record_allocation(__libc_memalign(alignment_bytes, size_bytes));
}

void *realloc(void *memory, size_t size_bytes) {
  if (should_fail(size_bytes))
    return NULL;
  state.allocated_bytes -= malloc_usable_size(memory);
  return record_allocation(__libc_realloc(memory, size_bytes));
}

void free(void *memory) {
  state.allocated_bytes -= malloc_usable_size(memory);
  __libc_free(memory);
}

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

void *mmap(void *address, size_t size_bytes, int access, int flags, int file, off_t offset) {
  return should_fail(0) ? MAP_FAILED : REAL(mmap)(address, size_bytes, access, flags, file, offset);
}

// Creating a thread maps a stack, so it counts as an allocation.
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument) {
  is_creating_thread = true;
  int error = should_fail(0) ? EAGAIN : REAL(pthread_create)(thread, attributes, body, argument);
  is_creating_thread = false;
  return error;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-parameter-name)
