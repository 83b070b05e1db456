// The weak layer: weak pointers, finalisers, stable pointers and stable names.
//
// Invariants
// - Each weak pointer whose key is alive is in `live` exactly once.
// - A finaliser runs at most once. The collector only queues it, and never runs it.
// - The first `old_count` entries of an RpGenerationalList do not refer to young objects.
// - A live stable pointer is a root. If its object is young, its index is in `young`.
// - An object has at most one stable name.
//
// Note [Weak pointers]
// ~~~~~~~~~~~~~~~~~~~~
// The semantics are GHC's: Peyton Jones, Marlow and Elliott, "Stretching the storage manager"
// (1999). A weak pointer, its value and its finaliser are alive as long as its key is. Its info
// table declares no pointers. Instead, every live weak pointer is in the list `live`, which is
// traced after the roots, repeatedly, until a fixed point is reached. A weak pointer joins the
// list's old prefix when it and all objects that it points to are old.
//
// An immediate has no address, so an immediate key is alive while any live slot contains the same
// word. Only a major collection can determine that. Equal numbers then count as one key, so a weak
// pointer with an immediate key and no finaliser is also dropped as soon as the weak pointer itself
// is unreachable.
#pragma once

#include "rts/object/layout.h"
#include "rts/weak/generational_list.h"

typedef struct RpCFinaliser RpCFinaliser;

typedef struct RpWeak {
  const RpInfo *info;
  RpWord key; // 0 if the weak pointer is dead
  RpWord value;
  RpWord finaliser;           // an action, or 0
  RpCFinaliser *c_finalisers; // the newest C finaliser, or NULL
} RpWeak;

typedef struct RpWeakPointers {
  RpGenerationalList live;
  RpVector pending_actions;      // STG finalisers that collections have queued
  RpVector pending_c_finalisers; // the newest C finaliser of each dead weak pointer
  RpCFinaliser *c_finalisers;    // the newest end of the list of C finalisers
  void *exception_handler; // a stable pointer to the handler of finalisers' exceptions, or NULL
} RpWeakPointers;

RpWeak *rp_weak_new(RpCap *cap, RpWord key, RpWord value, RpWord finaliser);

// Returns 0 if `weak` is dead.
RpWord rp_weak_dereference(RpCap *cap, const RpWeak *weak);

// Kills `weak` immediately and runs its C finalisers. Returns its STG finaliser, or 0.
RpWord rp_weak_kill(RpCap *cap, RpWeak *weak);

void rp_weak_pointers_before_collection(RpCap *cap, bool major);

// Traces the weak pointers whose keys have been reached so far. Returns whether it traced any.
bool rp_trace_weak_pointers(RpCollector *collector);
// Kills the weak pointers that were not traced, and queues their finalisers.
void rp_sweep_weak_pointers(RpCollector *collector);

void rp_visit_weak_pointers(RpCap *cap, RpVisitor visitor);
