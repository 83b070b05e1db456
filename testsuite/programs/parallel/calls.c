#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>

static sem_t semaphore;
static thread_local int32_t local_value;

[[gnu::constructor]] static void init_semaphore(void) {
  sem_init(&semaphore, 0, 0);
}

// Returns `value`, and leaves `error` in errno.
double wait_for_post(double value, int32_t error) {
  while (sem_wait(&semaphore) != 0)
    continue;
  errno = error;
  return value;
}

void post(void) {
  sem_post(&semaphore);
}

int32_t get_errno(void) {
  return errno;
}

int32_t exchange_local(int32_t value) {
  int32_t previous = local_value;
  local_value = value;
  return previous;
}

static void *call_repeatedly(void *callback) {
  for (int i = 0; i < 200; i++)
    ((void (*)(void))callback)();
  return nullptr;
}

// Returns at once, while four OS threads call `callback`.
void start_callers(void *callback) {
  for (int i = 0; i < 4; i++) {
    pthread_t thread;
    pthread_create(&thread, nullptr, call_repeatedly, callback);
    pthread_detach(thread);
  }
}
