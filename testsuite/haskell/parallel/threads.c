// Thread-local state, a blocking call, and OS threads that call Haskell, for Main.hs.
#include <Rts.h>
#include <pthread.h>

enum { THREAD_COUNT = 4, CALL_COUNT = 50 };

static __thread int local_value;

void set_local(int value) {
  local_value = value;
}

int get_local(void) {
  return local_value;
}

static pthread_mutex_t gate_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t gate_opened = PTHREAD_COND_INITIALIZER;
static bool is_gate_open;
static _Atomic int waiter_count;

void wait_for_gate(void) {
  pthread_mutex_lock(&gate_lock);
  waiter_count++;
  while (!is_gate_open)
    pthread_cond_wait(&gate_opened, &gate_lock);
  pthread_mutex_unlock(&gate_lock);
}

int count_waiters(void) {
  return waiter_count;
}

void open_gate(void) {
  pthread_mutex_lock(&gate_lock);
  is_gate_open = true;
  pthread_cond_broadcast(&gate_opened);
  pthread_mutex_unlock(&gate_lock);
}

typedef struct Job {
  int index;
  void *argument;
  int count;
  int result;
} Job;

// Returns the sum of the jobs' results.
static int run_jobs(void *(*body)(void *), void *argument, int count) {
  pthread_t threads[THREAD_COUNT];
  Job jobs[THREAD_COUNT];
  for (int i = 0; i < THREAD_COUNT; i++) {
    jobs[i] = (Job){i, argument, count, 0};
    pthread_create(&threads[i], NULL, body, &jobs[i]);
  }
  int sum = 0;
  for (int i = 0; i < THREAD_COUNT; i++) {
    pthread_join(threads[i], NULL);
    sum += jobs[i].result;
  }
  return sum;
}

static void *call_function(void *context) {
  Job *job = context;
  set_local(job->index + 1);
  for (int i = 0; i < job->count; i++)
    job->result += ((int (*)(int))job->argument)(job->index + 1);
  return NULL;
}

int call_from_os_threads(int (*function)(int)) {
  return run_jobs(call_function, (void *)function, CALL_COUNT);
}

static void *apply_function(void *context) {
  Job *job = context;
  for (int i = 0; i < job->count; i++) {
    Capability *cap = rts_lock();
    HaskellObj function = (HaskellObj)deRefStablePtr(job->argument);
    HaskellObj result;
    rts_evalIO(&cap, rts_apply(cap, function, rts_mkInt(cap, job->index)), &result);
    if (rts_getSchedStatus(cap) == Success)
      job->result += (int)rts_getInt(result);
    rts_unlock(cap);
  }
  return NULL;
}

int apply_from_os_threads(HsStablePtr function) {
  return run_jobs(apply_function, function, CALL_COUNT);
}

static void *free_stable_pointers(void *context) {
  const Job *job = context;
  for (int i = job->index; i < job->count; i += THREAD_COUNT)
    hs_free_stable_ptr(((HsStablePtr *)job->argument)[i]);
  return NULL;
}

void free_from_os_threads(HsStablePtr *stables, int count) {
  run_jobs(free_stable_pointers, (void *)stables, count);
}
