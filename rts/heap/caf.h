// Static objects and CAFs.
//
// Note [CAFs]
// ~~~~~~~~~~~
// Runtimes share static CAFs, so a CAF is only an identifier. When a runtime first enters a CAF, it
// allocates an ordinary thunk and stores it in a table under the CAF's address.
//
// A minor collection treats the whole table as live. A major collection follows the
// `static_references` of all code that may still run, through static objects, to the CAFs that the
// code may use, and removes the other entries. GHC's static reference tables work in the same way.
//
// A runtime that is alone in its process also *publishes* each value that it finds in the table: it
// overwrites the CAF with an indirection, which code follows without a call. A minor collection
// updates these indirections, and a major collection begins by reverting them all.
#pragma once

#include "rts/base/address_map.h"
#include "rts/base/lock.h"
#include "rts/base/vector.h"
#include "rts/object/layout.h"

extern const RpInfo rp_caf_info;

typedef struct RpStatics {
  RpLock lock; // of the next two fields, outside collections
  RpAddressMap cafs;
  RpVector young_cafs; // the keys whose values may be young
  bool publishes_cafs;
  // The remaining fields are used during a major collection.
  RpAddressMap reached_cafs;
  RpAddressMap immediate_keys; // of weak pointers; the value is whether a live slot holds the key
} RpStatics;

void rp_statics_destroy(RpStatics *statics);

// Returns the thunk or the value of `caf`, or 0 if the runtime has not entered it.
RpWord rp_find_caf_value(RpCap *cap, RpWord caf);

// Reverts each published CAF to an unevaluated CAF.
void rp_revert_cafs(const RpStatics *statics);
