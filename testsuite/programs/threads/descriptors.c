#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BLOCK_BYTES = 4096 };

void open_pair(int ends[2]) {
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0)
    abort();
}

void fill(int descriptor) {
  static const char block[BLOCK_BYTES];
  while (write(descriptor, block, sizeof block) > 0)
    continue;
}

void drain(int descriptor) {
  char block[BLOCK_BYTES];
  while (read(descriptor, block, sizeof block) > 0)
    continue;
}

void send_byte(int descriptor) {
  if (write(descriptor, "x", 1) != 1)
    abort();
}

int open_file(void) {
  return open("file", O_RDWR | O_CREAT, 0600);
}

void close_descriptor(int descriptor) {
  close(descriptor);
}
