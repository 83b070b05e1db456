// The runtime in which an OS thread's calls to foreign exports run: see rp_host_select. Another OS
// thread may close that runtime, so the selection is validated against the list of open runtimes.
#pragma once

#include "reprise/base/capability.h"

// Only a registered runtime can be selected.
void rp_register_runtime(RpRuntime *runtime);
void rp_unregister_runtime(const RpRuntime *runtime);

// NULL means that no runtime is selected.
void rp_select_runtime(RpRuntime *runtime);
RpRuntime *rp_get_selected_runtime(void);

// Sets the runtime of the process's program, which any OS thread may call. NULL removes it.
void rp_set_program_runtime(RpRuntime *runtime);

// Returns the runtime that this OS thread is in, or else has selected, or else the program's.
RpRuntime *rp_find_entry_runtime(void);
