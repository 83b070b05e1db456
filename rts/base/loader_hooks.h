// The interface through which lower layers call the loader, so that a program that loads no code
// does not link it.
#pragma once

#include "reprise/base/code.h"
#include "rts/base/base.h"

typedef struct RpLoaderHooks {
  // Runs `code` until the innermost call from C has finished.
  void (*run_code)(RpCap *cap, RpCode *code);
  // Ends the running thread: Note [Recovering from a failed check]. Returns if that is impossible.
  void (*recover_from_check)(RpCap *cap, const RpWord *caller_frames);
  // Returns NULL unless `exception` is the result of a thread that failed a check.
  const struct RpHostError *(*get_failed_check)(RpWord exception);
  // Called after the heap has been freed.
  void (*destroy)(struct RpLoaderHooks *loader);
} RpLoaderHooks;
