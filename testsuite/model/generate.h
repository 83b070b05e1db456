// Random programs, and random options to run them with.
#pragma once

#include "testsuite/model/program.h"

typedef struct RpBatch {
  GPtrArray *programs; // each is one that the reference machine can follow
  const char *options; // for the runtime, with spaces between them
  GString *traces;     // the reference machine's trace of each program
} RpBatch;

// The same seed gives the same batch, and a smaller count gives the start of it.
RpBatch rp_generate_batch(RpArena *arena, guint32 seed, unsigned count);
