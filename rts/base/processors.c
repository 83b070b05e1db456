#include "rts/base/processors.h"

#include <sched.h>
#include <unistd.h>

#include "rts/base/cgroup.h"
#include "rts/base/sizes.h"

unsigned rp_count_processors(void) {
  cpu_set_t affinity;
  // The call fails on a machine with more processors than a cpu_set_t can hold.
  size_t count = sched_getaffinity(0, sizeof affinity, &affinity) == 0
                     ? (size_t)CPU_COUNT(&affinity)
                     : (size_t)sysconf(_SC_NPROCESSORS_ONLN);
  return rp_max(rp_min(count, rp_read_cgroup_processor_limit(RP_OWN_CGROUPS)), 1);
}
