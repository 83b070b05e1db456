// Dividing a census into the bands of a heap profile.
#pragma once

#include "rts/base/address_map.h"
#include "rts/base/options.h"
#include "rts/observe/heap/census.h"
#include "rts/observe/text_table.h"

// The distinct names of bands, numbered from 1.
typedef struct RpLabels {
  RpTextTable texts;
  RpAddressMap by_info[RP_BREAKDOWNS]; // a cache, from an info table to a number
} RpLabels;

// Returns a map from the number of a label to bytes. The values sum to census->live_bytes.
RpAddressMap rp_compute_bands(RpCap *cap, RpLabels *labels, const RpCensus *census,
                              RpBreakdown breakdown);
void rp_free_labels(RpLabels *labels);

RP_INLINE const char *rp_get_label(const RpLabels *labels, size_t number) {
  return rp_get_text(&labels->texts, number);
}
