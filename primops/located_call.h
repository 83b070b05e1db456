// Source positions for calls that the runtime makes later.
//
// Note [Located calls]
// ~~~~~~~~~~~~~~~~~~~~
// fork#, mkWeak# and the primops that modify a variable take a function that they do not call
// immediately, and may not even evaluate. When the call later fails a check, the source position of
// the primop is no longer known. So a checked program wraps the function in a closure that stores
// that position.
#pragma once

#include "reprise/heap/allocate.h"

// `action` takes `()`, and its results are discarded.
RpWord rp_wrap_located_action(RpWord **hp, RpWord action, const char *source_position);
// `function` takes one pointer and returns one pointer.
RpWord rp_wrap_located_function(RpWord **hp, RpWord function, const char *source_position);
// `function` takes one pointer and returns a constructor that has a pointer field.
RpWord rp_wrap_located_record_function(RpWord **hp, RpWord function, const char *source_position);
