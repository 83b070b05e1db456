// An index of the standard library's exports, for suggesting an import when a name is unknown.
#pragma once

#include "stg/check/interface.h"

// The index reads the interfaces of `package` on its first lookup. Returns NULL if `package` is
// NULL.
RpExportIndex *rp_export_index_new(RpArena *arena, const char *package);
