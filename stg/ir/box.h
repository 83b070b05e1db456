// The constructors that may be immediates: Note [Immediates].
#pragma once

#include "stg/ir/ir.h"

enum { RP_NO_BOX = -1 };

// Each returns the index of the type in RP_BOXES, or RP_NO_BOX.
int rp_find_type_box(const RpDataType *type);
int rp_find_constructor_box(const RpConstructor *constructor);

// Whether `binding` is a constant that fits in an immediate. If so, sets `*immediate`.
bool rp_binding_is_immediate(const RpBinding *binding, uint64_t *immediate);
