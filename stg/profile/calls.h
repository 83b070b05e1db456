// The time and allocation profile.
#pragma once

#include "stg/profile/record.h"

// Adds the members `functions` and `call_stacks` to `profile`.
void rp_add_call_stacks(json_t *profile, const RpRecord *record);
