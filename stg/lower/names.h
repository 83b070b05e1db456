// The labels of what a module defines or imports.
#pragma once

#include "stg/lower/lowerer.h"

// The labels of a top-level variable or a local closure. Each is created on first use.
typedef struct RpClosureLabels {
  RpLabel *object; // includes the pointer tag
  RpLabel *info;
  RpLabel *entry;
  RpLabel *direct_entry; // Note [Direct calls]
} RpClosureLabels;

RpLabel *rp_get_object_label(RpLowerer *lowerer, const RpVar *global);
RpLabel *rp_get_info_label(RpLowerer *lowerer, const RpVar *closure);
RpLabel *rp_get_entry_label(RpLowerer *lowerer, const RpVar *closure);
// Returns the target of a call to the known `function`. Sets `*is_direct` if it is a direct entry.
RpLabel *rp_get_callee_label(RpLowerer *lowerer, const RpVar *function, bool *is_direct);

// Returns a label of a type or constructor. `suffix` is "type", "constructor" or "nullary".
RpLabel *rp_get_type_label(RpLowerer *lowerer, const char *module, const char *name,
                           const char *suffix, RpLinkage linkage);

// "file:line:column", or NULL if the position is unknown.
const char *rp_format_position(RpLowerer *lowerer, RpPosition position);
RpValue *rp_make_position(RpLowerer *lowerer, RpPosition position);
