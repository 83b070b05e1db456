// Threads that are blocked in retry# until a variable in their read set changes.
#pragma once

#include "rts/thread/thread.h"

// Makes the running thread watch every variable in the log. Returns the list of watches, which the
// caller stores as the `object` of the wait frame.
RpWord rp_watch_logged_variables(RpCap *cap);

void rp_stop_watching(RpCap *cap, RpThread *thread);

RP_SLOW_PATH void rp_wake_watchers(RpCap *cap, RpTVar *variable);
