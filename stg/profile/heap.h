// The `heap` of a profile.
#pragma once

#include "stg/profile/record.h"

// `record` must have a census.
json_t *rp_describe_heap(const RpRecord *record);
