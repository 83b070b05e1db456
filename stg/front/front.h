// From source text to normal form: parse, check, normalise.
//
// A module's interface depends only on its own source text, so imports may be cyclic and modules
// can be compiled in any order. These functions recurse as deeply as the source nests, so call them
// on a stack of RP_FRONT_STACK_BYTES.
#pragma once

#include "stg/check/interface.h"

#define RP_FRONT_STACK_BYTES ((size_t)1 << 30)

// `imports` has one interface for each result of rp_syntax_get_imports; a NULL entry is reported as
// not found. `expected_name` is the name that the module was imported by, or NULL for the file on
// the command line. `export_index` may be NULL. Returns NULL after any error.
RpModule *rp_check_and_normalise(RpArena *arena, RpDiagnostics *diagnostics, RpSyntax *syntax,
                                 const RpInterface *const *imports, RpExportIndex *export_index,
                                 const char *expected_name, RpRole role);
