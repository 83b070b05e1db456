// The names of info tables: Note [Source descriptors].
#pragma once

#include "stg/lower/lowerer.h"

bool rp_has_source_descriptor(const RpLowerer *lowerer, const RpInfoPlan *info);
// Returns the `name` of each of lowerer->infos.
RpDataWord *rp_define_source_descriptors(RpLowerer *lowerer);
