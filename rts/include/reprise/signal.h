// Running signal actions in threads. The user of this API installs the OS signal handler.
#pragma once

#include "reprise/base/capability.h"

// Signal numbers range from 1 to RP_LAST_SIGNAL.
enum { RP_LAST_SIGNAL = 64 };

// Each later post of `signal_number` forks a thread that runs `action ()`. If `action` is 0, a
// posted SIGINT interrupts the main thread and any other signal is discarded.
void rp_set_signal_action(RpCap *cap, int signal_number, RpWord action);

// Thread-safe and async-signal-safe. Wakes an idle runtime. Posts of the same signal are coalesced
// until the runtime handles the first.
void rp_post_signal(RpCap *cap, int signal_number);
