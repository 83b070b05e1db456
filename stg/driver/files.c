#include "stg/driver/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "stg/util/strings.h"

GBytes *rp_file_read(const char *path, GError **error) {
  char *contents;
  size_t length;
  return g_file_get_contents(path, &contents, &length, error) ? g_bytes_new_take(contents, length)
                                                              : nullptr;
}

// GLib writes a temporary file and renames it. Signals are blocked meanwhile, so that an interrupt
// cannot leave the temporary file behind.
static bool replace_contents(const char *path, GBytes *bytes, int mode, GError **error) {
  sigset_t all_signals;
  sigset_t saved_mask;
  sigfillset(&all_signals);
  pthread_sigmask(SIG_BLOCK, &all_signals, &saved_mask);
  size_t length;
  const char *data = g_bytes_get_data(bytes, &length);
  GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT;
  flags |= G_FILE_SET_CONTENTS_ONLY_EXISTING;
  bool replaced = g_file_set_contents_full(path, data, (gssize)length, flags, mode, error);
  pthread_sigmask(SIG_SETMASK, &saved_mask, nullptr);
  return replaced;
}

bool rp_file_write(const char *path, GBytes *bytes, int mode, GError **error) {
  // Renaming over a device such as /dev/null would destroy it.
  struct stat old;
  if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
    return rp_set_error(error, "cannot write %s: it is not a regular file", path);

  g_autofree char *directory = g_path_get_dirname(path);
  if (g_mkdir_with_parents(directory, 0777) != 0)
    return rp_set_error(error, "cannot write %s: %s", path, g_strerror(errno));

  if (replace_contents(path, bytes, mode, error))
    return true;
  g_prefix_error(error, "cannot write %s: ", path);
  return false;
}

int rp_lock_directory(const char *directory, GError **error) {
  int descriptor =
      g_mkdir_with_parents(directory, 0777) == 0 ? open(directory, O_DIRECTORY | O_CLOEXEC) : -1;
  if (descriptor < 0)
    rp_set_error(error, "cannot write %s: %s", directory, g_strerror(errno));
  else
    flock(descriptor, LOCK_EX); // best effort: some file systems have no locks
  return descriptor;
}

bool rp_write_stdout(const char *text, GError **error) {
  if (fputs(text, stdout) != EOF && fflush(stdout) == 0 && !ferror(stdout))
    return true;
  return rp_set_error(error, "cannot write the output: %s", g_strerror(errno));
}

bool rp_file_is_same(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

static void collect_files(GPtrArray *paths, const char *root, const char *relative,
                          const char *suffix) {
  g_autofree char *path = g_build_filename(root, relative, nullptr);
  g_autoptr(GDir) directory = g_dir_open(path, 0, nullptr);
  if (!directory) {
    if (g_str_has_suffix(relative, suffix) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
      rp_strings_add(paths, relative);
    return;
  }
  for (const char *name; (name = g_dir_read_name(directory));) {
    g_autofree char *child = g_build_filename(relative, name, nullptr);
    if (name[0] != '.')
      collect_files(paths, root, child, suffix);
  }
}

static int compare_strings(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *rp_list_files_recursively(const char *directory, const char *suffix) {
  GPtrArray *paths = rp_strings_new();
  collect_files(paths, directory, "", suffix);
  g_ptr_array_sort(paths, compare_strings);
  return paths;
}
