// The operations on an open handle of System.IO. No function here waits for a descriptor.
//
// Note [Handle locks]
// ~~~~~~~~~~~~~~~~~~~
// Each operation is one unsafe foreign call that holds the handle's mutex throughout. Another
// capability therefore cannot free the FILE, split a UTF-8 sequence, or fill the buffer after the
// test for space. The mutex lives in a byte array: the collector cannot run during an unsafe call,
// so it moves only unlocked mutexes.
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/param.h>

#include "../../../rts/foreign/stream.h"

// Any operation returns this if the handle is closed.
enum { HANDLE_CLOSED = RP_STREAM_BLOCKED - 1 };

typedef struct Handle {
  pthread_mutex_t mutex;
  FILE *stream; // null once the handle is closed
} Handle;

// Evaluates `operation` under the mutex, if the handle is open.
#define RUN_LOCKED(handle, operation)                                                              \
  ({                                                                                               \
    pthread_mutex_lock(&(handle)->mutex);                                                          \
    int64_t result = (handle)->stream ? (operation) : HANDLE_CLOSED;                               \
    pthread_mutex_unlock(&(handle)->mutex);                                                        \
    result;                                                                                        \
  })

size_t rp_handle_get_size(void) {
  return sizeof(Handle);
}

void rp_handle_init(Handle *handle, FILE *stream) {
  *handle = (Handle){.mutex = PTHREAD_MUTEX_INITIALIZER, .stream = stream};
}

int64_t rp_handle_get_descriptor(Handle *handle) {
  return RUN_LOCKED(handle, fileno(handle->stream));
}

int64_t rp_handle_seek(Handle *handle, int64_t offset, int origin) {
  return RUN_LOCKED(handle, fseek(handle->stream, offset, origin));
}

int64_t rp_handle_get_position(Handle *handle) {
  return RUN_LOCKED(handle, ftell(handle->stream));
}

static int close_stream(Handle *handle, bool discards_output) {
  FILE *stream = handle->stream;
  if (discards_output)
    __fpurge(stream);
  else if (rp_stream_would_flush_block(stream))
    return RP_STREAM_BLOCKED;
  handle->stream = nullptr;
  return fclose(stream);
}

int64_t rp_handle_close(Handle *handle, int discards_output) {
  return RUN_LOCKED(handle, close_stream(handle, discards_output));
}

// ---- Input

int64_t rp_handle_read_char(Handle *handle) {
  return RUN_LOCKED(handle, rp_stream_read_char(handle->stream));
}

int64_t rp_handle_is_at_end(Handle *handle) {
  return RUN_LOCKED(handle, rp_stream_at_end(handle->stream));
}

// Counts the buffered input bytes, up to `limit` and up to the first `delimiter` unless that is -1.
static size_t measure_input(const FILE *stream, size_t limit, int delimiter) {
  const char *start = stream->_IO_read_ptr;
  size_t count = MIN(limit, (size_t)(stream->_IO_read_end - start));
  const char *match = delimiter < 0 || !count ? nullptr : memchr(start, delimiter, count);
  return match ? (size_t)(match - start) + 1 : count;
}

int64_t rp_handle_measure_input(Handle *handle, size_t limit, int delimiter) {
  return RUN_LOCKED(handle, (int64_t)measure_input(handle->stream, limit, delimiter));
}

static int64_t read_buffered(FILE *stream, uint8_t *bytes, size_t limit, int delimiter) {
  return (int64_t)fread(bytes, 1, measure_input(stream, limit, delimiter), stream);
}

int64_t rp_handle_read_buffered(Handle *handle, uint8_t *bytes, size_t offset, size_t limit,
                                int delimiter) {
  return RUN_LOCKED(handle, read_buffered(handle->stream, bytes + offset, limit, delimiter));
}

// ---- Output

int64_t rp_handle_write_char(Handle *handle, uint64_t character) {
  return RUN_LOCKED(handle, rp_stream_write_char(handle->stream, character));
}

static int flush_stream(FILE *stream) {
  return rp_stream_would_flush_block(stream) ? RP_STREAM_BLOCKED : fflush(stream);
}

int64_t rp_handle_flush(Handle *handle) {
  return RUN_LOCKED(handle, flush_stream(handle->stream));
}

// A pipe that is ready accepts one write of PIPE_BUF bytes, so each call makes at most one.
static int64_t write_some(FILE *stream, const uint8_t *bytes, size_t count) {
  if (stream->_IO_write_end - stream->_IO_write_ptr < (ptrdiff_t)count && __fwritable(stream)) {
    struct pollfd entry = {.fd = fileno(stream), .events = POLLOUT};
    int ready_count = poll(&entry, 1, 0);
    if (ready_count == 0 || (ready_count < 0 && errno == EINTR))
      return RP_STREAM_BLOCKED;
    if (__fpending(stream))
      return fflush(stream) == 0 ? 0 : RP_STREAM_FAILED;
    count = MIN(count, PIPE_BUF);
  }
  return fwrite(bytes, 1, count, stream) == count ? (int64_t)count : RP_STREAM_FAILED;
}

// Returns the number of bytes written, which may be 0, RP_STREAM_BLOCKED or RP_STREAM_FAILED.
int64_t rp_handle_write_some(Handle *handle, const uint8_t *bytes, size_t offset, size_t count) {
  return RUN_LOCKED(handle, write_some(handle->stream, bytes + offset, count));
}
