// What the loader in the runtime and the compiler share.
//
// Note [Loading code]
// ~~~~~~~~~~~~~~~~~~~
// The compiler is a child process, `reprise serve`, so the runtime needs none of its libraries. It
// holds the scope and the symbol table, and links each object file itself, for consecutive
// addresses in one region that the runtime has reserved. So an input costs no run of the system's
// linker, no shared object and no mapping, and its cost does not depend on the earlier inputs.
//
// The runtime sends a request over a socket, and then handles the compiler's commands until one of
// them is RP_MESSAGE_DONE or RP_MESSAGE_FAILED.
//
// The collector frees a constant that no code can reach, but a later input may name it. So every
// exported closure is a root for as long as an input can name it.
#pragma once

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "reprise/base/program.h"

// The region has this many bytes of code, followed by as many bytes of data.
enum { RP_LOADER_SEGMENT_BYTES = 128 << 20 };

// The action of a statement or an expression returns one of these constructors, or
// RP_RESULTS_CONSTRUCTOR.
#define RP_VALUE_CONSTRUCTOR "<value>" // the value of an expression
// The values to define, and then the address of their NUL-terminated names.
#define RP_BINDINGS_CONSTRUCTOR "<top-level binding>"

// ---- The description of a program or library that was built with --loader

typedef struct RpLinkedSymbol {
  const char *name; // NULL ends an array
  const void *address;
} RpLinkedSymbol;

// The section rp_loader_images has one of these for each such program or library.
typedef struct RpLoaderImage {
  const RpProgram *program;
  const RpLinkedSymbol *symbols;
  const char *const *command; // the NULL-terminated command line of the compiler
  const char *description;    // the text of RP_MESSAGE_START
} RpLoaderImage;

// ---- Messages. A comment lists the text, and then the numbers. Two strings are separated by NUL.

typedef enum RpMessageKind : uint32_t {
  // Requests of the runtime.
  RP_MESSAGE_START,     // the image's description; the region's address
  RP_MESSAGE_INPUT,     // file and text; first line, whether it is lazy. Gives an action or 0
  RP_MESSAGE_DEFINE,    // name. Gives the address for an RpCaf
  RP_MESSAGE_LOAD_FILE, // path
  RP_MESSAGE_RELOAD,
  // Commands of the compiler. The runtime answers the first two with RP_MESSAGE_DONE.
  RP_MESSAGE_RESOLVE,      // symbol. Gives its address or 0, and whether it is in a shared library
  RP_MESSAGE_OPEN_LIBRARY, // path. Gives the text of an error
  RP_MESSAGE_WRITE,        // bytes; their address
  RP_MESSAGE_ADD_ROOT,     // no text; a closure
  RP_MESSAGE_REMOVE_ROOT,  // no text; a closure
  RP_MESSAGE_ERROR,        // file and message; line, column
  RP_MESSAGE_FAILED,       // all errors, formatted
  RP_MESSAGE_DONE,         // what the request gives
} RpMessageKind;

typedef struct RpMessage {
  RpMessageKind kind;
  uint32_t size_bytes; // of `text`
  uint64_t numbers[2];
  const char *text; // sent after the other fields
} RpMessage;

static inline bool rp_transfer_bytes(int socket, const void *bytes, size_t size_bytes, bool sends) {
  for (char *cursor = (char *)bytes; size_bytes > 0;) {
    ssize_t count = sends ? send(socket, cursor, size_bytes, MSG_NOSIGNAL)
                          : recv(socket, cursor, size_bytes, 0);
    if (count < 0 && errno == EINTR)
      continue;
    if (count <= 0)
      return false;
    cursor += count;
    size_bytes -= (size_t)count;
  }
  return true;
}

static inline bool rp_send_message(int socket, RpMessage message) {
  return rp_transfer_bytes(socket, &message, offsetof(RpMessage, text), true) &&
         rp_transfer_bytes(socket, message.text, message.size_bytes, true);
}

// Returns `message->text`, with a NUL appended, or NULL on failure. The caller frees it.
static inline char *rp_receive_message(int socket, RpMessage *message) {
  if (!rp_transfer_bytes(socket, message, offsetof(RpMessage, text), false))
    return nullptr;
  char *text = calloc((size_t)message->size_bytes + 1, 1);
  message->text = text;
  if (text && rp_transfer_bytes(socket, text, message->size_bytes, false))
    return text;
  free(text);
  return nullptr;
}
