#include "rts/thread/tasks.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "rts/base/clock.h"
#include "rts/base/fork.h"
#include "rts/base/sizes.h"
#include "rts/heap/ownership.h"
#include "rts/thread/call.h"
#include "rts/thread/steal.h"
#include "rts/thread/switch.h"
#include "rts/thread/worker.h"

enum { MAX_SPARE_WORKERS = 16 };

// A task that waits to return from C checks this often whether the owner has begun a safe call.
enum { MIN_RECLAIM_PERIOD_NS = 100 * 1000, MAX_RECLAIM_PERIOD_NS = 10 * 1000 * 1000 };

static RpTasks *get_tasks(const RpRuntime *runtime) {
  return &runtime->scheduler->tasks;
}

RpTasks *rp_lock_tasks(const RpRuntime *runtime) {
  pthread_mutex_lock(&get_tasks(runtime)->lock);
  return get_tasks(runtime);
}

void rp_unlock_tasks(const RpRuntime *runtime) {
  pthread_mutex_unlock(&get_tasks(runtime)->lock);
}

// ---- Creating and freeing

static void init_task(RpTask *task, RpCap *cap, RpTaskKind kind) {
  *task = (RpTask){
      .kind = kind, .runtime = cap->runtime, .cap = cap, .assigned = PTHREAD_COND_INITIALIZER};
}

static void destroy_task(RpTask *task) {
  rp_vector_free(&task->retained_arguments);
  while (task->element_addresses.count)
    free((void *)rp_vector_pop(&task->element_addresses));
  rp_vector_free(&task->element_addresses);
}

void rp_tasks_init(RpRuntime *runtime) {
  *get_tasks(runtime) = (RpTasks){.lock = PTHREAD_MUTEX_INITIALIZER, .owned_count = 1};
  init_task(&runtime->home_task, runtime->cap, RP_HOME_TASK);
  runtime->home_task.is_active = true;
  runtime->cap->task = &runtime->home_task;
  runtime->cap->local_scheduler->is_running = true;
}

static void free_task(RpTask *task) {
  destroy_task(task);
  free(task);
}

void rp_tasks_destroy(RpRuntime *runtime) {
  for (RpTask *task = get_tasks(runtime)->stopped_tasks, *next; task; task = next) {
    next = task->next;
    free_task(task);
  }
  destroy_task(&runtime->home_task);
}

void rp_prepare_for_tasks(RpRuntime *runtime) {
  RpTasks *tasks = get_tasks(runtime);
  if (tasks->is_threaded)
    return;
  tasks->fork_generation = rp_watch_forks();
  pthread_sigmask(SIG_SETMASK, nullptr, &tasks->worker_signal_mask);
  syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
  RP_STORE_RELEASE(tasks->is_threaded, true);
}

RpTask *rp_add_task(RpCap *cap, RpTaskKind kind) {
  RpTasks *tasks = get_tasks(cap->runtime);
  rp_prepare_for_tasks(cap->runtime);
  RpTask *task = malloc(sizeof *task);
  if (task) {
    init_task(task, cap, kind);
    task->next = tasks->first;
    tasks->first = task;
  }
  return task;
}

void rp_remove_task(RpTask *task) {
  RpRuntime *runtime = task->runtime;
  RpTasks *tasks = rp_lock_tasks(runtime);
  RpTask **link = &tasks->first;
  while (*link != task)
    link = &(*link)->next;
  *link = task->next;
  if (tasks->poller == task)
    tasks->poller = nullptr;
  void (*free_runtime)(RpRuntime *) = tasks->first ? nullptr : tasks->free_runtime;
  // A task that leaves a stopped runtime is still an owner, or still in a queue.
  bool is_referenced = runtime->has_stopped;
  if (is_referenced) {
    task->next = tasks->stopped_tasks;
    tasks->stopped_tasks = task;
  }
  rp_unlock_tasks(runtime);
  if (!is_referenced)
    free_task(task);
  if (free_runtime)
    free_runtime(runtime);
}

// ---- Changing the owner

void rp_set_owner(RpCap *cap, RpTask *task) {
  RpScheduler *scheduler = rp_get_scheduler(cap);
  RpTasks *tasks = &scheduler->tasks;
  bool had_owners = tasks->owned_count;
  tasks->owned_count += (task != nullptr) - (cap->task != nullptr);
  if (had_owners != (tasks->owned_count > 0))
    rp_timer_pause(&scheduler->timer, had_owners);
  __atomic_store_n(&cap->task, task, __ATOMIC_SEQ_CST);
  if (!task)
    return;
  if (task->cap != cap)
    RP_STORE_RELAXED(task->cap, cap);
  task->is_available = false;
  if (task == tasks->poller)
    rp_interrupt_await(&scheduler->io);
  pthread_cond_signal(&task->assigned);
}

// Returns NULL if no task waits to return from C.
static RpTask *pop_waiting_task(RpCap *cap) {
  RpTask *task = cap->local_scheduler->waiting_tasks;
  if (task)
    RP_STORE_RELAXED(cap->local_scheduler->waiting_tasks, task->next_queued);
  return task;
}

// Returns a task that may run any thread, or NULL if no OS thread can be created.
static RpTask *find_unbound_task(RpCap *cap) {
  RpTasks *tasks = get_tasks(cap->runtime);
  RpTask *task = &cap->runtime->home_task;
  if (task->is_available && task->cap == cap && !task->call->is_bound)
    return task;
  task = tasks->spare_workers;
  if (!task)
    return rp_create_worker(cap);
  tasks->spare_workers = task->next_queued;
  tasks->spare_count--;
  return task;
}

void rp_dispatch_capability(RpCap *cap) {
  if (!cap->runtime->has_stopped)
    rp_set_owner(cap, pop_waiting_task(cap) ?: find_unbound_task(cap));
}

void rp_wake_capability(RpCap *cap) {
  if (__atomic_load_n(&cap->task, __ATOMIC_SEQ_CST))
    return;
  rp_lock_tasks(cap->runtime);
  if (!cap->task)
    rp_dispatch_capability(cap);
  rp_unlock_tasks(cap->runtime);
}

// A collection may be updating these pointers, but it does not change whether they are NULL.
bool rp_has_pending_work(const RpCap *cap) {
  return cap->local_scheduler->revoked_task || RP_LOAD_RELAXED(cap->first_runnable) ||
         __atomic_load_n(&cap->local_scheduler->inbox, __ATOMIC_SEQ_CST);
}

// No other capability can request anything of a capability that has no owner.
static void leave_capability(RpCap *cap) {
  rp_share_nursery(cap);
  RP_STORE_RELEASE(cap->local_scheduler->is_running, false);
}

bool rp_fence_other_tasks(void) {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0;
}

bool rp_revoke_capability(RpCap *cap) {
  RpTask *task = cap->task;
  if (!task || !RP_LOAD_RELAXED(task->status.is_in_safe_call))
    return false;
  __atomic_store_n(&task->status.has_slow_return, true, __ATOMIC_SEQ_CST);
  if (!rp_fence_other_tasks() || !__atomic_load_n(&task->status.is_in_safe_call, __ATOMIC_SEQ_CST))
    return false;
  RP_TRACE(cap, scheduler, "capability %u is revoked from a safe call", cap->index);
  cap->local_scheduler->revoked_task = cap->thread ? task : nullptr;
  leave_capability(cap);
  rp_set_owner(cap, pop_waiting_task(cap));
  return true;
}

void rp_revoke_if_in_safe_call(RpCap *cap) {
  rp_lock_tasks(cap->runtime);
  rp_revoke_capability(cap);
  rp_unlock_tasks(cap->runtime);
}

void rp_release_capability(RpCap *cap, RpTask *successor) {
  RP_ASSERT(!cap->thread && cap->task->is_active, "an active task releases an idle capability");
  cap->task->is_active = false;
  leave_capability(cap);
  rp_set_owner(cap, successor ?: pop_waiting_task(cap));
}

void rp_make_available(RpTask *task) {
  RpTasks *tasks = get_tasks(task->runtime);
  bool is_spare = task->kind == RP_WORKER_TASK && !task->call && task != tasks->poller;
  task->is_available =
      !is_spare || tasks->spare_count < MAX_SPARE_WORKERS + task->runtime->cap_count;
  if (is_spare && task->is_available) {
    task->next_queued = tasks->spare_workers;
    tasks->spare_workers = task;
    tasks->spare_count++;
  }
}

void rp_pass_capability(RpCap *cap, RpTask *successor) {
  RpTask *task = cap->task;
  rp_release_capability(cap, successor);
  rp_make_available(task);
}

bool rp_has_waiting_task(const RpCap *cap) {
  return RP_LOAD_RELAXED(cap->local_scheduler->waiting_tasks);
}

void rp_yield_capability(RpCap *cap) {
  RpRuntime *runtime = cap->runtime;
  rp_lock_tasks(runtime);
  rp_pass_capability(cap, nullptr);
  rp_unlock_tasks(runtime);
}

// The home task may be in a foreign call of another thread. Its own thread then runs like any
// other.
bool rp_pass_capability_for_thread(RpCap *cap, const RpThread *thread) {
  RpRuntime *runtime = cap->runtime;
  const RpCall *call = thread->call;
  if (call ? call == cap->task->call : !cap->runs_one_thread)
    return false;
  rp_lock_tasks(runtime);
  RpTask *successor = nullptr;
  if (call && rp_is_task_waiting_in(call))
    successor = call->task;
  else if (cap->runs_one_thread && !runtime->has_stopped)
    successor = find_unbound_task(cap);
  if (successor)
    rp_pass_capability(cap, successor);
  rp_unlock_tasks(runtime);
  return successor;
}

// ---- Waiting for a capability

static bool owns_capability(const RpTask *task) {
  return task->cap->task == task;
}

// The caller holds the lock, which this function releases.
static void enter_capability(RpTask *task) {
  RpCap *cap = task->cap;
  RpTask *revoked_task = owns_capability(task) ? cap->local_scheduler->revoked_task : nullptr;
  if (revoked_task)
    cap->local_scheduler->revoked_task = nullptr;
  rp_unlock_tasks(task->runtime);
  rp_leave_if_stopped(cap);
  rp_join_world(cap);
  task->is_active = true;
  cap->errno_location = &errno;
  RP_NOTIFY(cap, on_task_entered);
  cap->runs_one_thread = task->call && task->call->is_bound;
  rp_request_safepoint(cap, RP_REQUEST_SAFEPOINT);
  if (revoked_task && revoked_task != task)
    rp_detach_call(cap, revoked_task);
}

bool rp_wait_for_capability(RpTask *task) {
  RpTasks *tasks = rp_lock_tasks(task->runtime);
  while (task->is_available && !task->runtime->has_stopped)
    pthread_cond_wait(&task->assigned, &tasks->lock);
  bool is_needed = owns_capability(task) || task->runtime->has_stopped;
  if (is_needed)
    enter_capability(task);
  else
    rp_unlock_tasks(task->runtime);
  return is_needed;
}

static void wait_in_queue(RpTask *task) {
  RpCap *cap = task->cap;
  RpTask **link = &cap->local_scheduler->waiting_tasks;
  while (*link)
    link = &(*link)->next_queued;
  task->next_queued = nullptr;
  RP_STORE_RELAXED(*link, task);
  for (RpWord period_ns = MIN_RECLAIM_PERIOD_NS;;
       period_ns = rp_min(2 * period_ns, MAX_RECLAIM_PERIOD_NS)) {
    if (!cap->task)
      rp_set_owner(cap, pop_waiting_task(cap));
    else if (!owns_capability(task))
      rp_revoke_capability(cap);
    if (owns_capability(task) || task->runtime->has_stopped)
      return;
    rp_request_safepoint(cap, RP_REQUEST_SAFEPOINT);
    struct timespec deadline = rp_make_timespec(rp_read_clock_ns(CLOCK_MONOTONIC) + period_ns);
    pthread_cond_clockwait(&task->assigned, &get_tasks(task->runtime)->lock, CLOCK_MONOTONIC,
                           &deadline);
  }
}

void rp_reclaim_capability(RpTask *task) {
  int saved_errno = errno;
  rp_lock_tasks(task->runtime);
  if (!task->runtime->has_stopped)
    RP_STORE_RELAXED(task->status.has_slow_return, false);
  if (owns_capability(task) || task->runtime->has_stopped) {
    rp_unlock_tasks(task->runtime);
    rp_leave_if_stopped(task->cap);
  } else {
    task->is_active = false;
    wait_in_queue(task);
    enter_capability(task);
    rp_set_idle(task->cap, false);
    rp_reattach_call(task->cap);
  }
  errno = saved_errno;
}
