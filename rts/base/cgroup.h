// The lowest limits of the process's cgroups and their ancestors, in version 1 or 2. SIZE_MAX means
// no limit.
#pragma once

#include <stddef.h>

// The usual arguments of the two limit functions.
#define RP_OWN_CGROUPS "/proc/self/cgroup", "/sys/fs/cgroup"

size_t rp_read_cgroup_limit_bytes(const char *membership_path, const char *mount_directory);
// The CPU quota in processors, rounded up.
size_t rp_read_cgroup_processor_limit(const char *membership_path, const char *mount_directory);

// Reads a file of /proc or /sys. Leaves `text` empty if the file cannot be read.
void rp_read_small_file(const char *path, char *text, size_t size_bytes);
