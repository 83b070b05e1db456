#pragma once

// The number of processors that the process may use: the smaller of its affinity mask's size and
// its cgroup's CPU quota, rounded up. At least 1.
unsigned rp_count_processors(void);
