// Backtraces of failed checks and of exceptions that nothing catches.
//
// Note [Backtraces]
// ~~~~~~~~~~~~~~~~~
// When a handler runs, the frames above it have been popped. Recording them at every raise would
// slow down caught exceptions, so a raise first determines whether the exception will be caught.
// There are three kinds of catch frame, which differ only in their info tables:
//
//   catch#           catches; a raise that finds this frame first searches no further
//   catchToRethrow#  runs a cleanup action and then rethrow#, which records no backtrace
//   catchTraced#     receives the exceptions that the program does not catch
//
// A backtrace is recorded if the first catch frame other than catchToRethrow# is a catchTraced#.
#pragma once

#include "rts/base/lock.h"
#include "rts/observe/text_table.h"

// Each capability keeps the last backtrace that it has recorded, in cap->backtrace.
typedef struct RpBacktraces {
  RpLock lock; // also protects each capability's `backtrace` and RpBacktraceOrigin
  RpWord last_id;
  RpTextTable returned_texts;
} RpBacktraces;

typedef struct RpBacktraceOrigin {
  RpWord id; // increases with each backtrace of the runtime
  RpWord thread_id;
} RpBacktraceOrigin;

// Sets cap->backtrace to the running thread's backtrace, starting at `frames`.
__attribute__((cold)) void rp_record_backtrace(RpCap *cap, const RpWord *frames);

// Returns the running thread's last backtrace if a capability still has it, and otherwise the most
// recent one, or "". With several capabilities, the text stays valid until the runtime is freed.
const char *rp_get_backtrace(RpCap *cap);

void rp_free_backtraces(RpRuntime *runtime);
