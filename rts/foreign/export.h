// The foreign exports of all the modules that were linked.
#pragma once

#include "reprise/foreign/foreign.h"

// Makes all exports roots. C may call one at any time, so their CAFs must never be collected.
void rp_root_exports(RpCap *cap);

// Returns NULL if no export has this `address`.
const RpForeignExport *rp_find_export(const void *address);
