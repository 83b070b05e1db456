// Which capability may claim a thunk with a plain store.
//
// Note [Private thunks]
// ~~~~~~~~~~~~~~~~~~~~~
// A thunk's effects happen at most once, and its result overwrites a free variable, so exactly one
// thread may claim it. A compare-and-swap for each thunk would be too slow. Instead the claim is
// *biased* to the capability that allocated the thunk, as in biased locking (Russell and Detlefs
// 2006).
//
//   nursery  │ shared                │ private            │ unallocated
//                                    ▲                    ▲
//                       cap->private_thunks.start         hp
//
// A capability claims and updates the thunks in its private range with plain stores, even if other
// capabilities can reach them. Every other thunk is *shared*, and is claimed and updated with a
// compare-and-swap. A capability that needs another's private thunk requests a safepoint there.
// The owner then shares everything that it has allocated, by moving the start of its range to hp.
// A collection makes all survivors shared, and each nursery private again.
//
// With one capability, every thunk is private. testsuite/spin/thunk.pml models the protocol.
#pragma once

#include "reprise/base/capability.h"

// Makes the objects below cap->hp shared. The caller owns `cap`, which is not inside a thunk's
// entry code. Has no effect with one capability.
void rp_share_nursery(RpCap *cap);

// Returns the capability whose private range holds `address`, or NULL if the address is shared.
RpCap *rp_find_private_owner(const RpCap *cap, RpWord address);
