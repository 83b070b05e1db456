// The back ends. Each turns a module of machine IR into text, which the caller frees.
#pragma once

#include "stg/machine/machine.h"

typedef enum RpBackend { RP_BACKEND_X86_64, RP_BACKEND_C } RpBackend;

typedef struct RpAssemblyOptions {
  bool position_independent;
  bool debug_info; // line tables and call frame information
} RpAssemblyOptions;

// Returns assembly for GNU as.
char *rp_write_x86_64(const RpMachineModule *module, RpAssemblyOptions options);
char *rp_write_c(const RpMachineModule *module);
