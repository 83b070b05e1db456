// The control layer's working memory, one instance per capability.
#pragma once

#include "rts/base/address_map.h"
#include "rts/base/ids.h"
#include "rts/base/vector.h"

// A zero-initialised state is empty.
typedef struct RpControlState {
  RpVector capture_words[2]; // the continuation that is being built: freeze.c
  RpIdBlock chunk_ids;       // for RpChunk.frozen_state
  RpVector search_stack;     // the suspended cursors of a search: search.c
  // Note [Failed searches].
  RpAddressMap failed_searches;
  size_t max_failures_per_search;
} RpControlState;

static inline void rp_destroy_control_state(RpControlState *state) {
  rp_vector_free(&state->capture_words[0]);
  rp_vector_free(&state->capture_words[1]);
  rp_vector_free(&state->search_stack);
  rp_map_free(&state->failed_searches);
}
