// Reading the memory limit from a mock cgroup hierarchy.
#include <glib.h>
#include <glib/gstdio.h>
#include <stdint.h>

#include "rts/base/cgroup.h"
#include "testsuite/unit/tap.h"

// Each directory comes before its contents, and has no text.
static const struct {
  const char *path;
  const char *text;
} mock_files[] = {
    {"a", nullptr},        {"a/memory.max", "3000\n"},
    {"a/b", nullptr},      {"a/b/memory.max", "max\n"},
    {"a/c", nullptr},      {"a/c/memory.max", "2000\n"},
    {"memory", nullptr},   {"memory/memory.limit_in_bytes", "5000\n"},
    {"memory/d", nullptr}, {"memory/d/memory.limit_in_bytes", "4000\n"},
};

static size_t read_limit(const char *membership) {
  g_file_set_contents("membership", membership, -1, nullptr);
  size_t limit_bytes = rp_read_cgroup_limit_bytes("membership", ".");
  g_remove("membership");
  return limit_bytes;
}

int main(void) {
  g_autofree char *directory = g_dir_make_tmp(nullptr, nullptr);
  if (!directory || g_chdir(directory) != 0)
    return 1;
  for (size_t i = 0; i < G_N_ELEMENTS(mock_files); i++) {
    if (mock_files[i].text)
      g_file_set_contents(mock_files[i].path, mock_files[i].text, -1, nullptr);
    else
      g_mkdir(mock_files[i].path, 0700);
  }

  TAP_EQUAL(read_limit("0::/a/c\n"), 2000, "a cgroup v2 limit is read from memory.max");
  TAP_EQUAL(read_limit("0::/a/b\n"), 3000, "the limit of an ancestor applies");
  TAP_EQUAL(read_limit("0::/\n"), SIZE_MAX, "the root cgroup has no limit");
  TAP_EQUAL(read_limit("5:cpu:/a\n4:blkio,memory:/d\n0::/\n"), 4000,
            "a cgroup v1 limit is read from memory.limit_in_bytes");
  TAP_EQUAL(read_limit("4:memory:/container/id\n"), 5000,
            "in a container, the limit is read at the mount point");
  TAP_EQUAL(read_limit("1:name=memory:/d\nmalformed\n:\n"), SIZE_MAX,
            "malformed lines and named hierarchies are skipped");
  TAP_EQUAL(rp_read_cgroup_limit_bytes("missing", "."), SIZE_MAX,
            "a system without cgroups has no limit");

  for (size_t i = G_N_ELEMENTS(mock_files); i-- > 0;)
    g_remove(mock_files[i].path);
  g_rmdir(directory);
  return tap_done();
}
