// Opens the kinds of stream that the runtime does not. No function here blocks.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int rp_file_is_out_of_descriptors(void) {
  return errno == EMFILE || errno == ENFILE;
}

// Takes ownership of `descriptor`, even on failure.
static FILE *open_descriptor(int descriptor, const char *mode) {
  FILE *stream = fdopen(descriptor, mode);
  if (!stream)
    close(descriptor);
  return stream;
}

FILE *rp_file_open_for_update(const char *path) {
  int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  return descriptor < 0 ? nullptr : open_descriptor(descriptor, "r+");
}

// Returns the reading end of a new pipe, or null, and stores the writing end in `writer`.
FILE *rp_file_open_pipe(FILE **writer) {
  int descriptors[2];
  if (pipe2(descriptors, O_CLOEXEC) < 0)
    return nullptr;
  FILE *reader = open_descriptor(descriptors[0], "r");
  *writer = open_descriptor(descriptors[1], "w");
  if (reader && *writer)
    return reader;
  if (reader || *writer)
    (void)fclose(reader ? reader : *writer);
  return nullptr;
}
