#include "rts/runtime/roots.h"

#include "rts/gc/trace.h"
#include "rts/heap/ownership.h"
#include "rts/observe/allocation_sampler.h"
#include "rts/runtime/trim.h"
#include "rts/thread/call.h"
#include "rts/thread/deadlock.h"
#include "rts/thread/switch.h"
#include "rts/weak/stable_names.h"
#include "rts/weak/stable_pointers.h"
#include "rts/weak/weak.h"

static void before_collection(RpCap *cap, bool major) {
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    if (owner->chunk)
      rp_leave_chunk(owner);
    // owner->thread->chunk and owner->last_runnable may be stale, so they must not be traced.
    if (owner->thread)
      owner->thread->chunk = nullptr;
    if (!owner->first_runnable)
      RP_STORE_RELAXED(owner->last_runnable, nullptr);
    rp_clear_spare_chunks(owner, major);
  }
  rp_stable_pointers_before_collection(cap, major);
  rp_weak_pointers_before_collection(cap, major);
  if (major)
    rp_trim_tables(cap);
}

static void after_collection(RpCap *cap) {
  rp_stable_pointers_after_collection(cap);
  rp_stable_names_after_collection(cap);
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    rp_share_nursery(owner);
    if (owner->chunk)
      rp_enter_chunk(owner, owner->chunk);
  }
}

static void visit_vector(RpVisitor visitor, const RpVector *vector) {
  rp_visit_slots(visitor, vector->items, vector->count);
}

// The timer's OS thread tests whether `*slot` is NULL, even during a collection.
static void visit_monitored_slot(RpVisitor visitor, RpThread **slot) {
  RpWord pointer = (RpWord)*slot;
  visitor.visit_slot(visitor.context, &pointer);
  RP_STORE_RELAXED(*slot, (RpThread *)pointer);
}

static void visit_capability_roots(RpCap *owner, RpVisitor visitor) {
  visitor.visit_slot(visitor.context, (RpWord *)&owner->chunk);
  visitor.visit_slot(visitor.context, (RpWord *)&owner->thread);
  visitor.visit_slot(visitor.context, &owner->pending_exception);
  visit_monitored_slot(visitor, &owner->first_runnable);
  visit_monitored_slot(visitor, &owner->last_runnable);
  visit_monitored_slot(visitor, &owner->local_scheduler->inbox);
  RP_FOR_EACH_CALL(call, owner) {
    visitor.visit_slot(visitor.context, (RpWord *)&call->caller);
  }
}

static void visit_shared_roots(RpCap *cap, RpVisitor visitor) {
  RpScheduler *scheduler = rp_get_scheduler(cap);
  visitor.visit_slot(visitor.context, &cap->runtime->program.runtime_error);
  visit_monitored_slot(visitor, &scheduler->timer_heap_root);
  visitor.visit_slot(visitor.context, (RpWord *)&scheduler->io.wait_queues);
  rp_visit_slots(visitor, scheduler->signals.actions, RP_LAST_SIGNAL);
  visit_vector(visitor, &scheduler->deadlocked);
  visit_vector(visitor, &cap->runtime->weak->pending_actions);
  rp_stable_pointers_visit(cap, visitor);
}

static size_t count_log_words(const RpTransaction *transaction) {
  return rp_get_log_length(transaction) * RP_WORDS_OF(RpLogEntry);
}

// These roots are traced conditionally: the transaction log by the age of its entries, and a call's
// thread only if it has finished.
static void trace_conditional_roots(RpCollector *collector, RpCap *owner) {
  RpTransaction *transaction = &owner->transaction;
  rp_trace_generational_list(collector, (RpWord *)transaction->start, count_log_words(transaction),
                             &transaction->old_words);
  RP_FOR_EACH_CALL(call, owner) {
    if (call->has_finished)
      rp_trace(collector, (RpWord *)&call->thread);
  }
}

// Traces to a fixed point, including the weak pointers whose keys become reachable.
static void trace_to_fixed_point(RpCollector *collector) {
  rp_trace_transitively(collector);
  while (rp_trace_weak_pointers(collector)) {
  }
}

// As in GHC, a deadlocked thread keeps keys alive, and a finaliser does not.
static void trace_weak_roots(RpCollector *collector) {
  const RpRuntime *runtime = collector->cap->runtime;
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    trace_conditional_roots(collector, owner);
  }
  trace_to_fixed_point(collector);
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    rp_find_deadlocked_threads(collector, owner);
  }
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    RP_FOR_EACH_CALL(call, owner) {
      rp_trace(collector, (RpWord *)&call->thread);
    }
  }
  trace_to_fixed_point(collector);
  rp_sweep_weak_pointers(collector);
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    rp_prune_sparks(collector, owner);
  }
  rp_stable_names_sweep(collector); // last, because finalisers may resurrect an object
  if (collector->cap->sample_clock)
    rp_sweep_sampled_objects(collector);
}

static void visit_weak_roots(RpCap *cap, RpVisitor visitor) {
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    const RpLocalScheduler *local = owner->local_scheduler;
    rp_visit_slots(visitor, (RpWord *)owner->transaction.start,
                   count_log_words(&owner->transaction));
    visit_vector(visitor, &local->tracked_threads.pointers);
    if (local->sparks.count)
      rp_visit_slots(visitor, local->sparks.thunks.items + local->sparks.first,
                     local->sparks.count);
    RP_FOR_EACH_CALL(call, owner) {
      visitor.visit_slot(visitor.context, (RpWord *)&call->thread);
    }
  }
  rp_visit_weak_pointers(cap, visitor);
  rp_stable_names_visit(cap, visitor);
  if (cap->sample_clock)
    rp_visit_sampled_objects(cap, visitor);
}

const RpCollectorClient rp_collector_client = {
    .before_collection = before_collection,
    .after_collection = after_collection,
    .visit_capability_roots = visit_capability_roots,
    .visit_shared_roots = visit_shared_roots,
    .trace_weak_roots = trace_weak_roots,
    .visit_weak_roots = visit_weak_roots,
    .trim_tables = rp_trim_tables,
    .count_waiting_helpers = rp_count_waiting_helpers,
    .run_in_parallel = rp_run_in_parallel,
};
