// Reads the C structures that System.Directory needs, whose layouts differ between processors.
#include <dirent.h>
#include <errno.h>
#include <stdint.h>
#include <sys/stat.h>

// The order is that of FileType's constructors.
typedef enum FileType { REGULAR_FILE, DIRECTORY, SYMBOLIC_LINK, OTHER_FILE } FileType;

typedef struct FileStatus {
  int64_t type;
  int64_t size;
  int64_t modification_nanoseconds;
  int64_t permissions;
  int64_t device;
  int64_t inode;
} FileStatus;

static FileType get_file_type(mode_t mode) {
  if (S_ISREG(mode))
    return REGULAR_FILE;
  if (S_ISDIR(mode))
    return DIRECTORY;
  return S_ISLNK(mode) ? SYMBOLIC_LINK : OTHER_FILE;
}

// Returns 0, or -1 with errno set.
int rp_directory_get_status(const char *path, int follows_links, FileStatus *result) {
  struct stat status;
  if ((follows_links ? stat : lstat)(path, &status) < 0)
    return -1;
  *result = (FileStatus){
      .type = get_file_type(status.st_mode),
      .size = status.st_size,
      .modification_nanoseconds =
          (int64_t)((uint64_t)status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec),
      .permissions = status.st_mode & ALLPERMS,
      .device = (int64_t)status.st_dev,
      .inode = (int64_t)status.st_ino,
  };
  return 0;
}

int rp_directory_is_missing(void) {
  return errno == ENOENT || errno == ENOTDIR;
}

// Returns the next name, or null. errno is then 0 at the end of the directory.
const char *rp_directory_read_name(DIR *directory) {
  errno = 0;
  const struct dirent *entry = readdir(directory);
  return entry ? entry->d_name : nullptr;
}
