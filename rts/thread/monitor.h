// What the timer's OS thread does at each tick.
#pragma once

#include "rts/thread/timer.h"

// An RpTickHandler. Ends time slices, revokes the capabilities of safe calls that block, and finds
// work for sleeping capabilities.
RpWord rp_monitor_capabilities(RpRuntime *runtime, bool ends_slice, RpWord last_delay_ns);
