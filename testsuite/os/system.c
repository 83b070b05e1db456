// System calls for the programs in this directory.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_DESCRIPTOR = 1000 };

// Replaces both descriptors.
void open_pipe(int reader, int writer) {
  int ends[2];
  if (pipe(ends) != 0 || dup2(ends[0], reader) < 0 || dup2(ends[1], writer) < 0)
    abort();
  close(ends[0]);
  close(ends[1]);
}

void send_text(int descriptor, const char *text) {
  if (write(descriptor, text, strlen(text)) < 0)
    abort();
}

void exhaust_descriptors(void) {
  while (open("/dev/null", O_RDONLY) >= 0)
    continue;
}

// -1 if the process has no epoll instance.
int find_epoll(void) {
  for (int descriptor = 0; descriptor < MAX_DESCRIPTOR; descriptor++) {
    char path[64];
    char target[64] = "";
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    if (readlink(path, target, sizeof target - 1) > 0 && strstr(target, "[eventpoll]"))
      return descriptor;
  }
  return -1;
}

// Gives the number of the runtime's epoll instance to another one, and returns it.
int replace_epoll(void) {
  int descriptor = find_epoll();
  int other = epoll_create1(0);
  if (dup2(other, descriptor) < 0)
    abort();
  close(other);
  return descriptor;
}

int is_open(int descriptor) {
  return fcntl(descriptor, F_GETFD) >= 0;
}

int wait_for_child(void) {
  int status = -1;
  wait(&status);
  return status;
}

int allocate_megabytes(int count) {
  void *volatile memory = malloc((size_t)count << 20);
  int succeeded = memory != NULL;
  free(memory);
  return succeeded;
}
