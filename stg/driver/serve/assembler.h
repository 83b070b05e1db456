// Assembles inputs without any files.
//
// Nearly all the time that GNU as takes for a small input is start-up. So processes are started in
// advance, and wait for their standard input.
#pragma once

#include "stg/util/error.h"

enum { RP_WAITING_ASSEMBLER_COUNT = 2 };

typedef struct RpAssemblerProcess {
  GPid id; // 0 if it is not running
  int input, output;
} RpAssemblerProcess;

// Zero-initialise it.
typedef struct RpAssemblers {
  RpAssemblerProcess processes[RP_WAITING_ASSEMBLER_COUNT];
  unsigned next_index;
} RpAssemblers;

// Starts the processes that are not running.
bool rp_assemblers_start(RpAssemblers *assemblers, GError **error);
void rp_assemblers_clear(RpAssemblers *assemblers);
// Returns the object file for `text`.
GBytes *rp_assemble(RpAssemblers *assemblers, const char *text, GError **error);
