#include "rts/thread/scheduler.h"

#include "reprise/object/continuation.h"
#include "rts/heap/ownership.h"
#include "rts/stm/transaction.h"
#include "rts/thread/idle.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/sleep.h"
#include "rts/thread/slice.h"
#include "rts/thread/wait.h"

// A thread is preempted after this many forks, so that the new threads run and finish while they
// are still young and in the CPU cache.
enum { MAX_FORKS_PER_SLICE = 64 };

// Each capability numbers its prompt tags and transaction scopes from its index times 2 to this
// power.
enum { LOCAL_ID_BITS = 54 };

void rp_scheduler_init(RpRuntime *runtime) {
  RpScheduler *scheduler = runtime->scheduler;
  scheduler->enabled_count = 1;
  scheduler->random_state = runtime->options.schedule_seed;
  rp_io_init(&scheduler->io);
  rp_tasks_init(runtime);
}

void rp_scheduler_destroy(RpRuntime *runtime) {
  rp_io_destroy(&runtime->scheduler->io);
  rp_vector_free(&runtime->scheduler->deadlocked);
  rp_tasks_destroy(runtime);
}

void rp_local_scheduler_init(RpCap *cap) {
  static_assert(((RpWord)RP_MAX_CAPABILITIES << LOCAL_ID_BITS) <= RP_OPAQUE_TAG_BIT);
  cap->next_tag_id = cap->transaction.next_scope_id = (RpWord)cap->index << LOCAL_ID_BITS;
  cap->private_thunks = (RpRange){0, SIZE_MAX};
  cap->fast_updates = cap->young;
  cap->one_shot_flag_limit = RP_HAS_MASK_FRAMES;
}

void rp_local_scheduler_destroy(RpCap *cap) {
  rp_vector_free(&cap->local_scheduler->tracked_threads.pointers);
  rp_vector_free(&cap->local_scheduler->sparks.thunks);
}

void rp_make_parallel(RpCap *cap) {
  RP_ASSERT(!rp_in_transaction(cap), "a transaction that holds no lock is not running");
  cap->is_parallel = true;
  cap->one_shot_flag_limit = 0;
  rp_share_nursery(cap);
}

RpThread *rp_fork_thread(RpCap *cap, RpWord action) {
  RpThread *thread = rp_thread_new(cap, action);
  rp_append_to_run_queue(cap, thread);
  unsigned earlier_forks = cap->fork_count++ % MAX_FORKS_PER_SLICE;
  if (earlier_forks == 0)
    rp_start_slicing(cap);
  else if (earlier_forks == MAX_FORKS_PER_SLICE - 1)
    rp_request_safepoint(cap, RP_REQUEST_SCHEDULER);
  if (RP_UNLIKELY(cap->is_parallel) && RP_LOAD_RELAXED(rp_get_scheduler(cap)->idle_count))
    rp_request_safepoint(cap, RP_REQUEST_THREADS);
  return thread;
}

RpThread *rp_fork_pinned_thread(RpCap *cap, unsigned index, RpWord action, RpMask mask) {
  RpThread *thread = rp_thread_new(cap, action);
  thread->mask = mask;
  thread->pinned = true;
  thread->home = index;
  rp_start_slicing(cap);
  RpLock *lock = rp_lock_object(cap, thread);
  rp_make_runnable(cap, thread);
  rp_unlock_wait(lock);
  return thread;
}

RP_INLINE RpThread *pop_run_queue(RpCap *cap) {
  RpThread *thread = cap->first_runnable;
  RP_STORE_RELAXED(cap->first_runnable, (RpThread *)thread->links.next);
  thread->links.next = nullptr;
  return thread;
}

// Returns the code that continues the first thread.
RP_INLINE RpCode *resume_first_thread(RpCap *cap, RpWord **sp, RpWord **hp) {
  RpThread *thread = pop_run_queue(cap);
  bool has_transaction = thread->saved_log;
  rp_thread_resume(cap, thread);
  if (has_transaction)
    rp_restart_if_doomed(cap);
  rp_load_sp_hp(cap, sp, hp);
  return RP_UNLIKELY((RpWord)*hp > RP_READ_SHARED(cap->hp_limit)) ? rp_safepoint_after_switch
                                                                  : rp_get_frame_info(*sp)->code;
}

static __attribute__((noinline)) RP_CODE(run_next_thread_slow_path) {
  for (;;) {
    if (!cap->first_runnable && !rp_wait_for_runnable_thread(cap))
      return;
    if (!rp_thread_has_finished(cap->first_runnable))
      break;
    pop_run_queue(cap);
  }
  if (rp_pass_capability_for_thread(cap, cap->first_runnable))
    return;
  if (cap->first_runnable->saved_log)
    rp_wait_for_transaction_lock(cap);
  RpCode *code = resume_first_thread(cap, &sp, &hp);
  RP_JUMP(code, RP_UNSET);
}

RP_CODE(rp_run_next_thread) {
  const RpThread *thread = cap->first_runnable;
  if (RP_UNLIKELY(!thread || thread->saved_log ||
                  (RP_READ_SHARED(thread->state) | cap->runs_one_thread) ||
                  (thread->call && thread->call != cap->task->call)))
    RP_JUMP(run_next_thread_slow_path, RP_UNSET);
  RpCode *code = resume_first_thread(cap, &sp, &hp);
  RP_JUMP(code, RP_UNSET);
}

bool rp_has_event_waiters(const RpScheduler *scheduler) {
  return RP_LOAD_RELAXED(scheduler->timer_heap_root) || RP_LOAD_RELAXED(scheduler->io.waiter_count);
}

void rp_check_events(RpCap *cap) {
  rp_start_signal_threads(cap);
  rp_wake_sleeping_threads(cap);
  rp_wake_io_waiters(cap);
}

void rp_requeue_thread(RpCap *cap) {
  rp_append_to_run_queue(cap, rp_thread_suspend(cap, RP_THREAD_RUNNABLE));
}

bool rp_should_preempt(RpCap *cap) {
  if (!cap->transaction.extra_slices)
    return cap->first_runnable || rp_delays_transactions(cap);
  cap->transaction.extra_slices--;
  return false;
}

RP_CODE(rp_yield) {
  RP_SAVE();
  rp_push_wait_frame(cap, &rp_done_frame_info, 0, 0);
  if (RP_UNLIKELY(cap->has_pending_async_exception && cap->mask == RP_UNMASKED))
    RP_JUMP(rp_interrupt_operation, RP_UNSET);
  RpScheduler *scheduler = rp_get_scheduler(cap);
  RpThread *thread = rp_thread_suspend(cap, RP_THREAD_RUNNABLE);
  cap->fork_count = 0;
  if (RP_LOAD_RELAXED(scheduler->timer_heap_root))
    rp_wake_sleeping_threads(cap);
  // Polling is slow, so while other threads are runnable it is deferred to the end of the slice.
  if (!cap->first_runnable || !scheduler->timer.started)
    rp_wake_io_waiters(cap);
  rp_append_to_run_queue(cap, thread);
  RP_JUMP(rp_run_next_thread, RP_UNSET);
}
