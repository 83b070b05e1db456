// Detecting fork(2). A child has none of its parent's OS threads, and shares the parent's open
// files. The owner of such a resource stores the fork generation, and compares it before each use.
#pragma once

// The generation differs between a process and its children once rp_watch_forks has been called.
unsigned rp_get_fork_generation(void);

// Installs the fork handler and returns the generation. Afterwards, a runtime that calls fork
// reaches a safepoint in the child.
unsigned rp_watch_forks(void);
