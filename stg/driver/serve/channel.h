// The compiler's end of the connection in Note [Loading code], which is its standard input. If the
// runtime has gone, sending does nothing, and the next request is missing.
#pragma once

#include <string.h>
#include <unistd.h>

#include "reprise/embed/loader_protocol.h"

static inline void rp_send_command(RpMessageKind kind, uint64_t number, const void *text,
                                   size_t size_bytes) {
  rp_send_message(STDIN_FILENO, (RpMessage){kind, (uint32_t)size_bytes, {number}, text});
}

// Sends a command, and waits for its answer. The result is as for rp_receive_message.
static inline char *rp_query_runtime(RpMessageKind kind, const char *text, RpMessage *answer) {
  *answer = (RpMessage){};
  rp_send_command(kind, 0, text, strlen(text));
  return rp_receive_message(STDIN_FILENO, answer);
}
