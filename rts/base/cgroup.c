#include "rts/base/cgroup.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rts/base/sizes.h"

void rp_read_small_file(const char *path, char *text, size_t size_bytes) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t length = descriptor < 0 ? 0 : read(descriptor, text, size_bytes - 1);
  text[length < 0 ? 0 : length] = '\0';
  if (descriptor >= 0)
    close(descriptor);
}

// Returns the number in the zero-based `column` of a file, or SIZE_MAX if there is none.
static size_t read_number(const char *directory, const char *file_name, int column) {
  char path[PATH_MAX];
  char text[64] = "";
  if (snprintf(path, sizeof path, "%s/%s", directory, file_name) < PATH_MAX)
    rp_read_small_file(path, text, sizeof text);
  const char *field = column && strchr(text, ' ') ? strchr(text, ' ') + 1 : text;
  return isdigit((unsigned char)*field) ? strtoull(field, nullptr, 10) : SIZE_MAX;
}

typedef size_t LimitReader(const char *directory, bool is_version_1);

static size_t read_memory_limit(const char *directory, bool is_version_1) {
  return read_number(directory, is_version_1 ? "memory.limit_in_bytes" : "memory.max", 0);
}

static size_t read_processor_limit(const char *directory, bool is_version_1) {
  size_t quota = read_number(directory, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", 0);
  size_t period =
      read_number(directory, is_version_1 ? "cpu.cfs_period_us" : "cpu.max", !is_version_1);
  return quota == SIZE_MAX || period == SIZE_MAX || !period ? SIZE_MAX
                                                            : (quota + period - 1) / period;
}

// Returns the lowest limit of `group` and its ancestors. In a container, the root of the mount may
// be the process's own cgroup, and deeper paths may be missing. `hierarchy` is empty in version 2.
static size_t read_hierarchy_limit(const char *mount_directory, const char *hierarchy, char *group,
                                   LimitReader *read_limit) {
  size_t limit = SIZE_MAX;
  if (strcmp(group, "/") == 0)
    *group = '\0';
  for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
    *end = '\0';
    char directory[PATH_MAX];
    if (snprintf(directory, sizeof directory, "%s/%s%s", mount_directory, hierarchy, group) <
        PATH_MAX)
      limit = rp_min(limit, read_limit(directory, *hierarchy));
  }
  return limit;
}

static bool has_controller(char *controllers, const char *controller) {
  for (const char *name; (name = strsep(&controllers, ","));)
    if (strcmp(name, controller) == 0)
      return true;
  return false;
}

// Each line is "id:controllers:path"; the line for version 2 has no controllers: cgroups(7).
static size_t read_lowest_limit(const char *membership_path, const char *mount_directory,
                                const char *controller, LimitReader *read_limit) {
  char text[2 * PATH_MAX];
  rp_read_small_file(membership_path, text, sizeof text);
  size_t limit = SIZE_MAX;
  for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line)
      continue;
    const char *hierarchy = *controllers ? controller : "";
    if (!*controllers || has_controller(controllers, controller))
      limit = rp_min(limit, read_hierarchy_limit(mount_directory, hierarchy, line, read_limit));
  }
  return limit;
}

size_t rp_read_cgroup_limit_bytes(const char *membership_path, const char *mount_directory) {
  return read_lowest_limit(membership_path, mount_directory, "memory", read_memory_limit);
}

size_t rp_read_cgroup_processor_limit(const char *membership_path, const char *mount_directory) {
  return read_lowest_limit(membership_path, mount_directory, "cpu", read_processor_limit);
}
