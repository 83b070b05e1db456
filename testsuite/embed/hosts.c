// Many hosts: `hosts threads` runs them concurrently, and `hosts loop` sequentially.
#include <dirent.h>
#include <malloc.h>
#include <pthread.h>

#include "guest.h"

void call_twice(void (*callback)(void)) {
  callback();
  callback();
}

// Closes a host with a suspended continuation, live callbacks and handles; if `stop`, after an
// exit.
static void run_host_lifecycle(bool stop) {
  RpHost *host = rp_host_open(&rp_library_Guest, NULL, NULL);
  EXPECT(host);
  EXPECT(is_int(host, perform_by_name(host, "busy", rp_value_from_int(host, 20000)), 200010000));
  EXPECT(guest_count() == 0);
  EXPECT(guest_count() == 1);
  EXPECT(perform_by_name(host, "suspend", NULL));
  EXPECT(!stop || !perform_by_name(host, "insideC", rp_host_lookup(host, "leave")));
  EXPECT(rp_host_close(host));
}

static void *run_many_hosts(void *unused) {
  for (int i = 0; i < 20; i++)
    run_host_lifecycle(i % 2);
  return unused;
}

static void *spin_until_interrupted(void *host) {
  EXPECT(!apply_by_name(host, "spin", rp_value_from_int(host, 1)));
  EXPECT(rp_host_error(host)->status == RP_HOST_THROWN);
  return NULL;
}

static void run_on_threads(void) {
  RpHost *moved = rp_host_open(&rp_library_Guest, NULL, NULL);
  pthread_t threads[3];
  for (int i = 0; i < 3; i++)
    EXPECT(pthread_create(&threads[i], NULL, i < 2 ? run_many_hosts : spin_until_interrupted,
                          moved) == 0);
  pthread_join(threads[0], NULL);
  rp_host_interrupt(moved);
  pthread_join(threads[1], NULL);
  pthread_join(threads[2], NULL);
  EXPECT(guest_divide(6, 3) == 2 && rp_host_close(moved));
}

typedef struct Usage {
  size_t allocated_bytes, mapped_pages, descriptor_count;
} Usage;

static Usage measure_usage(void) {
  Usage usage = {0};
  char pages[BUFSIZ];
  FILE *memory = fopen("/proc/self/statm", "r");
  EXPECT(memory && fgets(pages, sizeof pages, memory) && fclose(memory) == 0);
  usage.mapped_pages = strtoul(pages, NULL, 10);
  DIR *directory = opendir("/proc/self/fd");
  EXPECT(directory);
  while (readdir(directory))
    usage.descriptor_count++;
  closedir(directory);
  usage.allocated_bytes = mallinfo2().uordblks;
  return usage;
}

// The C library's caches fill during the first rounds.
static void run_in_a_loop(void) {
  run_many_hosts(NULL);
  measure_usage();
  Usage before = measure_usage();
  run_many_hosts(NULL);
  run_many_hosts(NULL);
  Usage after = measure_usage();
  EXPECT(after.descriptor_count == before.descriptor_count);
  EXPECT(after.mapped_pages <= before.mapped_pages);
  EXPECT(after.allocated_bytes <= before.allocated_bytes);
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "threads") == 0)
    run_on_threads();
  else
    run_in_a_loop();
  puts("passed");
}
