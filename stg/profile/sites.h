// The `sites` of a profile.
#pragma once

#include "stg/profile/record.h"

// Returns the sites in descending order of `words_copied`. Sites with the same source location and
// callers, which the compiler duplicated, are merged.
json_t *rp_describe_sites(const RpRecord *record);

// Adds `words` to the entry for `function` and `file` in the JSON object `frames`.
void rp_add_frame_words(json_t *frames, const char *function, const char *file, json_int_t words);
