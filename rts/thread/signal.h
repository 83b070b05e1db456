// The internal part of reprise/signal.h, and the SIGINT handler.
#pragma once

#include "reprise/signal.h"

typedef struct RpSignals {
  uint64_t posted; // a bit for each signal; written by signal handlers
  RpWord actions[RP_LAST_SIGNAL];
} RpSignals;

bool rp_signal_is_posted(const RpSignals *signals);
bool rp_has_signal_action(const RpSignals *signals);

// Forks the action of each posted signal. Called at safepoints, or when no thread is running.
void rp_start_signal_threads(RpCap *cap);

// Posts the process's next SIGINT to `cap`, unless SIGINT is ignored. A second SIGINT kills the
// process. Only one capability at a time can be the target; NULL removes the handler.
void rp_set_sigint_target(RpCap *cap);
