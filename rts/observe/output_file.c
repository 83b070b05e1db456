#include "rts/observe/output_file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rts/base/close_stream.h"
#include "rts/base/fork.h"

bool rp_open_output_file(RpOutputFile *file, const char *path) {
  *file = (RpOutputFile){.stream = fopen(path, "we"), .fork_generation = rp_watch_forks()};
  struct stat status;
  if (file->stream && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
    file->path = realpath(path, nullptr);
  return file->stream;
}

bool rp_close_output_file(RpOutputFile *file) {
  bool written = rp_close_stream(file->stream);
  int saved_errno = errno;
  if (!written && file->path && rp_owns_output_file(file))
    unlink(file->path);
  free(file->path);
  *file = (RpOutputFile){};
  errno = saved_errno;
  return written;
}

bool rp_owns_output_file(const RpOutputFile *file) {
  return file->fork_generation == rp_get_fork_generation();
}
