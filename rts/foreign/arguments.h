#pragma once

#include "reprise/foreign/foreign.h"

// Releases the `count` newest arrays of rp_retain_argument, and the addresses of their elements.
void rp_release_arguments(RpCap *cap, size_t count);
