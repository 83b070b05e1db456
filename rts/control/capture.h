// The general case of a capture, for an event listener that replaces the slow path.
#pragma once

#include "reprise/control/control.h"

// Sets cap->continuation to the result, or to 0 if the capture fails.
RP_SLOW_PATH void rp_capture_general_case(RpCap *cap, RpWord tag, bool keep_prompt);
