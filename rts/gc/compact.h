// Sliding compaction of the old space.
//
// Note [Compaction]
// ~~~~~~~~~~~~~~~~~
// A word's new address is its block's `destination` plus the number of marked words before it in
// the block. The computation reads neither the object nor a forwarding pointer, so one pass both
// updates pointers and moves objects, which stay in promotion order. This is the offset-table
// technique of Abuaiadh et al. (2004) and of the Compressor (Kermany and Petrank 2006).
//
// The start of the space holds mostly long-lived objects. The longest prefix that is almost
// entirely live, the *dense prefix*, does not move. If the whole space is dense, compaction is
// skipped.
//
// The space is divided into regions, which are the tasks of a parallel compaction. Marking records
// where an object that crosses into a block ends, which gives each region its first object. A
// region waits until the regions in its destination have moved. More than 1/12 of the space after
// the dense prefix is garbage, so a destination soon lies many regions behind, and waiting is rare.
#pragma once

#include "reprise/base/capability.h"

// Compacts the old space and clears the marks. Returns the number of marked bytes.
size_t rp_compact(RpCap *cap);
