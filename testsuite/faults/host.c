// When its runtime runs out of memory, a host gets an error and can close it without a leak.
#include <gmp.h>

#include "../embed/guest.h"
#include "allocation_failure.h"

extern const RpLibrary rp_library_Work;

enum { OPERATION_COUNT = 9, MIN_LIMIT_BYTES = 4096 };

// Without the timer's thread, requests come in the same order each time.
static RpHost *open_host(const char **error_message) {
  return rp_host_open(&rp_library_Work, (const char *[]){"--schedule-seed=1", NULL}, error_message);
}

static void expect_out_of_memory(RpHost *host) {
  const RpHostError *error = rp_host_error(host);
  EXPECT(has_injected_failure());
  EXPECT(error->status == RP_HOST_THROWN ||
         (error->status == RP_HOST_FAILED && strstr(error->message, "memory")));
}

static void run_host_lifecycle(void) {
  const char *error_message = "";
  RpHost *host = open_host(&error_message);
  if (!host)
    EXPECT(has_injected_failure() && strcmp(error_message, "out of memory") == 0);
  else if (!is_int(host, perform_by_name(host, "work", NULL), 1))
    expect_out_of_memory(host);
  rp_host_close(host);
}

void *__libc_malloc(size_t); // NOLINT(bugprone-reserved-identifier,cert-dcl*)

// This host gives GMP memory from an allocator that never fails.
static void *allocate_for_gmp(size_t size_bytes) {
  return __libc_malloc(size_bytes);
}

void __libc_free(void *); // NOLINT(bugprone-reserved-identifier,cert-dcl*)

static void release_for_gmp(void *memory, size_t size_bytes) {
  (void)size_bytes;
  __libc_free(memory);
}

static void fail_each_allocation(bool fail_all_later) {
  size_t allocated_bytes = get_allocated_bytes();
  size_t request = 0;
  do {
    request++;
    fail_allocations(request, fail_all_later ? SIZE_MAX : request);
    run_host_lifecycle();
    EXPECT(get_allocated_bytes() <= allocated_bytes);
  } while (has_injected_failure());
  fail_allocations(0, 0);
  EXPECT(request > 20);
}

static bool operation_fits(int index, size_t limit_bytes) {
  RpHost *host = open_host(NULL);
  RpValue *operation = perform_by_name(host, "operation", rp_value_from_int(host, index));
  EXPECT(operation);
  limit_additional_bytes(limit_bytes);
  bool fits = is_int(host, perform_by_name(host, "perform", operation), 1);
  if (!fits)
    expect_out_of_memory(host);
  limit_additional_bytes(0);
  rp_host_close(host);
  return fits;
}

// GMP's own allocator would abort if an allocation failed.
static void test_gmp_under_limits(void) {
  for (int index = 0; index < OPERATION_COUNT; index++) {
    size_t limit_bytes = MIN_LIMIT_BYTES;
    while (!operation_fits(index, limit_bytes))
      limit_bytes *= 2;
    EXPECT(limit_bytes > MIN_LIMIT_BYTES);
  }
}

int main(void) {
  test_gmp_under_limits();
  mp_set_memory_functions(allocate_for_gmp, NULL, release_for_gmp);
  run_host_lifecycle(); // libc and libffi initialise themselves
  fail_each_allocation(false);
  fail_each_allocation(true);

  void *(*allocate)(size_t);
  mp_get_memory_functions(&allocate, NULL, NULL);
  EXPECT(allocate == allocate_for_gmp);
  puts("passed");
}
