// Recognising the runtime's own descriptors, which a program may close and whose numbers it may
// reuse. Anonymous files all share one inode, so each is tagged with an F_SETSIG value instead. The
// signal is never sent, since the descriptor does not have O_ASYNC.
#pragma once

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

typedef enum RpDescriptorTag { RP_EPOLL_TAG = SIGWINCH, RP_WAKE_TAG = SIGURG } RpDescriptorTag;

// Returns `descriptor`, or -1 if it is -1 or cannot be tagged. In that case it is closed.
static inline int rp_tag_descriptor(int descriptor, RpDescriptorTag tag) {
  if (descriptor < 0 || fcntl(descriptor, F_SETSIG, tag) == 0)
    return descriptor;
  close(descriptor);
  return -1;
}

// Async-signal-safe.
static inline bool rp_has_descriptor_tag(int descriptor, RpDescriptorTag tag) {
  return descriptor >= 0 && fcntl(descriptor, F_GETSIG) == (int)tag;
}
