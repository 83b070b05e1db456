// The scheduler.
//
// Note [Scheduling]
// ~~~~~~~~~~~~~~~~~
// Each capability schedules its own run queue round-robin, and there is no scheduler loop. A thread
// that blocks or finishes jumps to rp_run_next_thread, which dequeues the first runnable thread and
// jumps to its top frame. Event sources that are slower to check (the clock, descriptors, signals)
// are polled only when a time slice ends, when a thread yields, and when the run queue is empty.
//
// Only its capability accesses a run queue, so a context switch needs no atomic instruction. A
// woken thread joins the queue of the capability that woke it, unless it is pinned to another:
// Note [Work stealing].
#pragma once

#include "rts/base/ids.h"
#include "rts/base/scheduler_hooks.h"
#include "rts/thread/io.h"
#include "rts/thread/signal.h"
#include "rts/thread/spark.h"
#include "rts/thread/tasks.h"
#include "rts/thread/thread.h"
#include "rts/thread/timer.h"
#include "rts/thread/wait_locks.h"
#include "rts/thread/world.h"
#include "rts/weak/generational_list.h"

// The state of one capability, other than the fields in RpCap that context switches use.
typedef struct RpLocalScheduler {
  RpIdBlock thread_ids;
  RpGenerationalList tracked_threads;
  RpCall *newest_call;
  RpSparkPool sparks;
  bool may_unwind; // while parked: whether the leader may raise an exception in cap->thread

  // Other OS threads access the remaining fields.
  RpThread *inbox; // runnable threads from other capabilities, newest first
  bool is_idle;    // Note [Work stealing]
  bool is_running; // Note [Stopping the world]
  bool is_pausing;
  RpWord probed_switch_count; // belongs to the timer

  // The lock of RpTasks protects these.
  RpTask *waiting_tasks; // the tasks that need the capability to return from C, oldest first
  RpTask *revoked_task;  // the task whose safe call cap->thread is making, or NULL
} RpLocalScheduler;

// The state that capabilities share.
typedef struct RpScheduler {
  RpWord last_thread_id;
  unsigned enabled_count;         // capabilities with a higher index get no new work
  unsigned idle_count;            // capabilities that have `is_idle` set
  unsigned detached_call_count;   // safe calls in progress that have lost their capability
  size_t awaited_blackhole_count; // maintained only with one capability
  RpVector deadlocked;

  // The outermost call of the home task, or NULL. The event lock protects the pointer.
  RpCall *main_call;
  // Ends a program whose main thread has finished while the home task is in a foreign call.
  void (*finish_program)(RpCap *cap, const RpThread *main_thread);
  bool has_entry_points; // whether C has the address of an export or a callback

  // The lock of RpTasks protects these.
  RpWord idle_collection_at_ns; // 0 until the runtime is first idle
  RpWord collected_activity;    // the switch count after the last idle collection

  // For --schedule-seed.
  RpWord random_state;
  RpWord slice_end; // on rp_get_allocation_clock; 0 if a timer ends slices
  RpWord simulated_ns;

  // The event lock protects the next two fields.
  RpThread *timer_heap_root;
  RpIo io;

  RpSignals signals;
  RpTimer timer;
  RpTasks tasks;
  RpWorld world;
  RpWaitLocks wait_locks;
  alignas(RP_CACHE_LINE_BYTES) RpWord transaction_sequence; // Note [Parallel transactions]
  alignas(RP_CACHE_LINE_BYTES) bool has_transaction_waiter;
} RpScheduler;

extern const RpSchedulerHooks rp_scheduler_hooks;

// The first capability must have been initialised, and becomes the home task's.
void rp_scheduler_init(RpRuntime *runtime);
void rp_scheduler_destroy(RpRuntime *runtime);
void rp_local_scheduler_init(RpCap *cap);
void rp_local_scheduler_destroy(RpCap *cap);

// Makes `cap` use the protocols for several capabilities. The world must be stopped.
void rp_make_parallel(RpCap *cap);

// Creates a thread that will run `action ()`, and appends it to the run queue. No other capability
// sees the thread before the next safepoint.
RpThread *rp_fork_thread(RpCap *cap, RpWord action);

// Like rp_fork_thread, but the thread runs only on the capability `index`.
RpThread *rp_fork_pinned_thread(RpCap *cap, unsigned index, RpWord action, RpMask mask);

// Jumped to after RP_SAVE, when no thread is running. Returns to C if the task has released its
// capability, or its call has finished.
RP_CODE(rp_run_next_thread);

// Wakes the threads whose deadline has passed or whose descriptor is ready, and forks the actions
// of posted signals.
void rp_check_events(RpCap *cap);

// Whether some thread waits for a deadline or a descriptor.
bool rp_has_event_waiters(const RpScheduler *scheduler);

// Moves the running thread to the back of the run queue. Its top frame must take no results.
void rp_requeue_thread(RpCap *cap);
// Whether the running thread should give way at the end of its time slice.
bool rp_should_preempt(RpCap *cap);

// Lets other threads run. Returns no results.
RP_CODE(rp_yield);
