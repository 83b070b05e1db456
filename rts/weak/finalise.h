// Running finalisers.
#pragma once

#include "rts/weak/weak.h"

// The function is called as `function(argument)`, or `function(environment, argument)`.
typedef struct RpCCall {
  void (*function)(void);
  void *argument;
  void *environment;
  bool has_environment;
} RpCCall;

// Returns false if `weak` is dead.
bool rp_add_c_finaliser(RpCap *cap, RpWeak *weak, RpCCall call);

// Runs and frees the C finalisers of one weak pointer, starting with `newest`.
void rp_run_c_finalisers(RpCap *cap, RpCFinaliser *newest);

// Called after a collection. Runs the pending C finalisers. Returns an action that runs the pending
// STG finalisers, or 0 if there are none.
RpWord rp_take_pending_finalisers(RpCap *cap);

// Called at shutdown. Runs all remaining C finalisers, starting with those of the oldest weak
// pointer, and frees the lists. Does not read the heap.
void rp_weak_pointers_destroy(RpCap *cap);
