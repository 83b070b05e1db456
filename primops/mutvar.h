// Mutable variables.
#pragma once

#include "reprise/heap/allocate.h"

extern const RpInfo rp_mut_var_info;

// Fails unless the evaluated `value` is a constructor with a pointer field, as atomicModifyMutVar2#
// requires.
void rp_check_first_field(RpCap *cap, const RpWord *callers, RpWord value,
                          const char *source_position);
