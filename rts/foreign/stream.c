#include "rts/foreign/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rts/base/utf8.h"

// The streams are shared with C code, so the state of their buffers is read from glibc's FILE. This
// flag means that characters from ungetc are being read, and the main buffer is in the save fields.
enum { GLIBC_IN_BACKUP = 0x100 };

static bool has_buffered_input(const FILE *stream) {
  return stream->_IO_read_ptr < stream->_IO_read_end ||
         (stream->_flags & GLIBC_IN_BACKUP && stream->_IO_save_base < stream->_IO_save_end);
}

static bool has_output_space(FILE *stream, uint64_t character, size_t size) {
  if (stream->_IO_write_end - stream->_IO_write_ptr >= (ptrdiff_t)size)
    return true;
  return __flbf(stream) && character != '\n' && __fpending(stream) + size <= __fbufsize(stream);
}

// An error counts as ready, so that the operation itself reports it.
static bool is_ready(FILE *stream, short events) {
  struct pollfd entry = {.fd = fileno(stream), .events = events};
  int count = poll(&entry, 1, 0);
  return entry.fd < 0 || count > 0 || (count < 0 && errno != EINTR);
}

static bool would_read_block(FILE *stream) {
  if (has_buffered_input(stream) || feof(stream) || !__freadable(stream) ||
      is_ready(stream, POLLIN))
    return false;
  // A prompt has to appear before the wait, as it would before a blocking getc.
  if (__flbf(stdout) && !rp_stream_would_flush_block(stdout))
    (void)fflush(stdout);
  return true;
}

// A writable pipe accepts PIPE_BUF bytes without blocking, which is the size of the stream's
// buffer.
int rp_stream_would_flush_block(FILE *stream) {
  return __fpending(stream) && !is_ready(stream, POLLOUT);
}

static bool is_fifo(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

// poll does not report a FIFO as readable before it has had a writer, so a reader still waits.
FILE *rp_stream_open(const char *path, int mode) {
  int flags = mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | (mode == 'a' ? O_APPEND : O_TRUNC);
  int descriptor = open(path, flags | O_CLOEXEC | O_NONBLOCK, DEFFILEMODE);
  if (descriptor < 0) {
    if (errno == ENXIO && is_fifo(path))
      errno = EAGAIN;
    return nullptr;
  }
  fcntl(descriptor, F_SETFL, flags);
  FILE *stream = fdopen(descriptor, (char[]){(char)mode, '\0'});
  if (!stream)
    close(descriptor);
  return stream;
}

int rp_stream_should_retry(int error) {
  return error == EAGAIN;
}

FILE *rp_stream_get_standard(int descriptor) {
  FILE *streams[] = {stdin, stdout, stderr};
  return streams[descriptor];
}

// Stops before a byte that is not a continuation byte, since it may begin the next character. If
// the rest of the sequence has not arrived, pushes back all bytes and returns 0.
static size_t read_sequence(FILE *stream, uint8_t *bytes) {
  size_t size = 1;
  while (size < rp_utf8_get_sequence_size(bytes[0])) {
    if (would_read_block(stream)) {
      while (size)
        (void)ungetc(bytes[--size], stream);
      break;
    }
    int next = getc(stream);
    if (next == EOF || !rp_utf8_is_continuation_byte((uint8_t)next)) {
      (void)ungetc(next, stream);
      break;
    }
    bytes[size++] = (uint8_t)next;
  }
  return size;
}

int64_t rp_stream_read_char(FILE *stream) {
  if (would_read_block(stream))
    return RP_STREAM_BLOCKED;
  int lead = getc(stream);
  if (lead == EOF)
    return feof(stream) ? RP_STREAM_END : RP_STREAM_FAILED;
  if (lead < 0x80)
    return lead;
  uint8_t bytes[RP_UTF8_MAX_SIZE] = {(uint8_t)lead};
  size_t size = read_sequence(stream, bytes);
  if (!size)
    return RP_STREAM_BLOCKED;
  uint64_t character = rp_utf8_decode(bytes, size);
  if (rp_utf8_get_encoded_size(character) > 1)
    return (int64_t)character;
  if (!ferror(stream))
    errno = EILSEQ;
  return RP_STREAM_FAILED;
}

int rp_stream_at_end(FILE *stream) {
  if (would_read_block(stream))
    return RP_STREAM_BLOCKED;
  int next = getc(stream);
  if (next == EOF)
    return feof(stream) ? 1 : RP_STREAM_FAILED;
  return ungetc(next, stream) == EOF ? RP_STREAM_FAILED : 0;
}

int rp_stream_write_char(FILE *stream, uint64_t character) {
  uint8_t bytes[RP_UTF8_MAX_SIZE];
  size_t size = rp_utf8_encode(bytes, character);
  if (!has_output_space(stream, character, size) && __fwritable(stream) &&
      !is_ready(stream, POLLOUT))
    return RP_STREAM_BLOCKED;
  for (size_t i = 0; i < size; i++)
    if (putc(bytes[i], stream) == EOF)
      return RP_STREAM_FAILED;
  return 0;
}

static void ignore_signal(int signal_number) {
  (void)signal_number;
}

// Unlike SIG_IGN, a handler is not inherited across exec.
static void handle_unless_ignored(int signal_number) {
  if (signal(signal_number, ignore_signal) == SIG_IGN)
    (void)signal(signal_number, SIG_IGN);
}

void rp_stream_report_failed_writes(void) {
  handle_unless_ignored(SIGPIPE);
  handle_unless_ignored(SIGXFSZ);
}

int rp_stream_get_errno(void) {
  return errno;
}
