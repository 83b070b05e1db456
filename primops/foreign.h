// Calls and callbacks whose type is known only at run time.
#pragma once

#include "reprise/foreign/foreign.h"

void rp_prim_free_callback(RpCap *cap, const void *address);
