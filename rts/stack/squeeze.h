// Merging adjacent update frames.
//
// Note [Stack squeezing]
// ~~~~~~~~~~~~~~~~~~~~~~
// A thunk that ends by entering another thunk leaves two adjacent update frames, so a loop of such
// thunks would fill the stack. All of those thunks get the same value. As in GHC, only the oldest
// of the adjacent frames is kept, and the other thunks become indirections to its blackhole.
//
// A chunk is squeezed when it is full and update frames occupy more than two thirds of it. Every
// other frame has at least one word, so some update frames must then be adjacent. The links give
// the count without a walk over the frames.
#pragma once

#include "reprise/base/capability.h"

// Squeezes the current chunk if it has enough update frames. Moves the frames and updates cap->sp.
void rp_squeeze_stack(RpCap *cap);
