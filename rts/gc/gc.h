// The collector layer: a generational collector that copies young objects, and marks and compacts
// old ones. docs/internals/collector.md describes it.
//
// Invariants
// - A collection runs only at a safepoint, or when called by C code that holds no unregistered
//   pointers.
// - The collector knows roots only through RpCollectorClient.
// - While tracing, an object is white (not reached), grey (reached, and in a work list or with its
//   slots in one) or black. No black object points at a white one.
// - Between collections the work lists are empty, the mark bits are clear, and no header is a
//   forwarding pointer.
// - Every word of a live old object is marked, not only its header.
// - After a collection the nurseries are empty, and each old slot that points at a survivor is
//   remembered.
#pragma once

#include "reprise/base/capability.h"
#include "rts/object/layout.h"

typedef struct RpCollector RpCollector;

typedef void RpParallelJob(RpCap *cap, void *context);

// The collector's interface to the layers above it. rts/runtime/roots.c implements it.
typedef struct RpCollectorClient {
  // `before_collection` writes the cached state of all capabilities to the heap, and
  // `after_collection` reads it back.
  void (*before_collection)(RpCap *cap, bool major);
  void (*after_collection)(RpCap *cap);
  // These visit the pointers from outside the heap that keep objects alive: those of the capability
  // `owner`, and those that all capabilities share.
  void (*visit_capability_roots)(RpCap *owner, RpVisitor visitor);
  void (*visit_shared_roots)(RpCap *cap, RpVisitor visitor);
  // Traces or clears the weak and conditional roots, after everything reachable from the strong
  // roots is traced.
  void (*trace_weak_roots)(RpCollector *collector);
  // Visits the pointers that trace_weak_roots kept, so that compaction can update them.
  void (*visit_weak_roots)(RpCap *cap, RpVisitor visitor);
  // Returns the unused pages of the runtime's tables to the OS.
  void (*trim_tables)(RpCap *cap);
  // Returns how many other capabilities have an OS thread that waits for this collection.
  unsigned (*count_waiting_helpers)(RpCap *cap);
  // Calls `job` with `cap`, and concurrently with each other capability that arrives before that
  // call returns. Returns when all calls have. `wakes_idle` also recruits the idle capabilities.
  void (*run_in_parallel)(RpCap *cap, RpParallelJob *job, void *context, bool wakes_idle);
} RpCollectorClient;

// Visits the strong roots of all capabilities, and the shared ones.
void rp_visit_roots(RpCap *cap, RpVisitor visitor);

// All other capabilities must be stopped, and each current stack must be walkable from its
// capability's `sp`. The collection is major if `major` is set or a
// major collection is due. Returns false if the live data exceeds the heap's limit.
bool rp_collect(RpCap *cap, bool major);
