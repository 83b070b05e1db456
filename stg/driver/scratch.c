#include "stg/driver/scratch.h"

#include <sys/wait.h>
#include <unistd.h>

#include "stg/driver/files.h"

// The cleanup process is a shell that removes `directory` when its standard input is closed, which
// happens even if this process is killed.
static bool start_cleanup_process(RpScratch *scratch, const char *directory, GError **error) {
  const char *argv[] = {
      "/bin/sh", "-c",      "trap '' HUP INT QUIT TERM; read -r _; command -p rm -rf -- \"$1\"",
      "sh",      directory, nullptr};
  GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
                      G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
  return g_spawn_async_with_pipes(nullptr, (char **)argv, nullptr, flags, nullptr, nullptr,
                                  &scratch->cleanup_process, &scratch->cleanup_pipe, nullptr,
                                  nullptr, error);
}

static char *create_directory(RpScratch *scratch, GError **error) {
  g_autofree char *directory = g_dir_make_tmp("reprise-XXXXXX", error);
  if (directory && start_cleanup_process(scratch, directory, error))
    return g_steal_pointer(&directory);
  if (directory)
    rmdir(directory);
  g_prefix_error(error, "cannot create a temporary directory in %s: ", g_get_tmp_dir());
  return nullptr;
}

char *rp_scratch_make_path(RpScratch *scratch, const char *name, GError **error) {
  g_mutex_lock(&scratch->lock);
  if (!scratch->directory)
    scratch->directory = create_directory(scratch, error);
  char *path = scratch->directory ? g_build_filename(scratch->directory, name, nullptr) : nullptr;
  g_mutex_unlock(&scratch->lock);
  return path;
}

char *rp_scratch_write(RpScratch *scratch, const char *name, GBytes *contents, GError **error) {
  g_autofree char *path = rp_scratch_make_path(scratch, name, error);
  return path && rp_file_write(path, contents, 0600, error) ? g_steal_pointer(&path) : nullptr;
}

void rp_scratch_clear(RpScratch *scratch) {
  if (!scratch->directory)
    return;
  close(scratch->cleanup_pipe);
  waitpid(scratch->cleanup_process, nullptr, 0);
  g_free(g_steal_pointer(&scratch->directory));
}
