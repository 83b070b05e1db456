// The code and the allocation of closures.
#pragma once

#include "stg/lower/lowerer.h"

void rp_lower_top_level_code(RpLowerer *lowerer, const RpBinding *binding);
// Allocates a group of bindings, and lowers their code.
void rp_lower_allocation(RpLowerer *lowerer, RpBindings group);
