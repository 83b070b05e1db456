// Closures as C function pointers, through libffi.
#pragma once

#include "rts/foreign/prototype.h"

// Returns the C function pointer. `function` is a root until rp_callback_free is called.
void *rp_callback_new(RpCap *cap, RpPrototype *prototype, RpWord function);
// Like rp_callback_new, for `exported` with its first argument bound to `stable`. The callback
// takes ownership of that stable pointer.
void *rp_make_export_callback(RpCap *cap, const RpForeignExport *exported, void *stable);

bool rp_callback_is_live(RpCap *cap, const void *address);
// May be called while the callback is running.
void rp_callback_free(RpCap *cap, const void *address);

void rp_callbacks_destroy(RpForeignState *state);
