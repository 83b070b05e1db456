// Moving threads between capabilities.
//
// Note [Work stealing]
// ~~~~~~~~~~~~~~~~~~~~
// Run queues are private, so a thief asks, and the victim transfers the threads at its next
// safepoint: receiver-initiated stealing with private deques (Acar, Charguéraud and Rainey 2013).
// A capability with an empty queue marks itself idle, and looks for a victim for a short time
// before it sleeps. A fork makes the same request of its own capability, and the timer makes it for
// the capabilities that sleep.
//
// A lone queued thread is stolen only if its capability has stopped switching threads. Threads that
// wake each other in turn therefore stay on one capability, and share its cache.
//
// Threads arrive in the capability's `inbox`, a lock-free stack that its safepoints empty.
#pragma once

#include "rts/thread/thread.h"

// The part of rp_assign_capability for several capabilities.
bool rp_assign_capability_slow_path(RpCap *cap, RpThread *thread);
// Moves the inbox to the run queue.
void rp_receive_threads(RpCap *cap);

void rp_set_idle(RpCap *cap, bool is_idle);

// Serves RP_REQUEST_THREADS: sends queued threads to idle capabilities.
void rp_share_threads(RpCap *cap);

// Whether `cap` is disabled, and its running thread has to move to another capability.
bool rp_must_migrate(const RpCap *cap);
// If `cap` is disabled, sends all its queued threads that can move to enabled capabilities.
void rp_migrate_threads(RpCap *cap);

// Requests threads from `victim` if it has any to spare. `*switch_count` is its switch count at the
// previous call.
void rp_probe_victim(RpCap *victim, RpWord *switch_count);

// For an idle capability. Returns whether it has found a thread, or has a request to serve.
bool rp_search_for_work(RpCap *cap);

// Returns an idle capability that has no owner, or NULL if another is already searching for work.
RpCap *rp_find_sleeping_capability(const RpRuntime *runtime);
