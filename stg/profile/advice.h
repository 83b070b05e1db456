// Suggests program changes that the profile's counts show would reduce copying.
#pragma once

#include "stg/profile/values.h"

// Computes the `advice` member of `profile` from its other members.
void rp_add_advice(json_t *profile);
