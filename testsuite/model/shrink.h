// Test-case reduction.
#pragma once

#include "testsuite/model/runner.h"

// Drops programs from a batch that fails, and simplifies the rest, for as long as it still fails.
void rp_shrink(RpArena *arena, const RpRunner *runner, RpBatch *batch);
