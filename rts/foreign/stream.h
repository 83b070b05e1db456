// Non-blocking additions to <stdio.h>, for the STG library's System.IO.
#pragma once

#include <stdint.h>
#include <stdio.h>

// These functions never block. A call that would block returns RP_STREAM_BLOCKED and leaves the
// stream unchanged; the caller waits for the descriptor and retries.
enum { RP_STREAM_END = -1, RP_STREAM_FAILED = -2, RP_STREAM_BLOCKED = -3 };

// Returns stdin, stdout or stderr for `descriptor` 0, 1 or 2.
FILE *rp_stream_get_standard(int descriptor);

// `mode` is 'r', 'w' or 'a'. On failure, returns NULL and sets errno. EAGAIN means that the call
// must be retried, as for a FIFO that has no reader yet.
FILE *rp_stream_open(const char *path, int mode);
int rp_stream_should_retry(int error);

// Whether flushing the stream would block.
int rp_stream_would_flush_block(FILE *stream);

// Returns the next character, RP_STREAM_END, or RP_STREAM_FAILED with errno set. errno is EILSEQ if
// the input is not valid UTF-8.
int64_t rp_stream_read_char(FILE *stream);

// Returns 1 at the end of the input, 0 before the end, or RP_STREAM_FAILED.
int rp_stream_at_end(FILE *stream);

// Returns 0 or RP_STREAM_FAILED.
int rp_stream_write_char(FILE *stream, uint64_t character);

// Handles SIGPIPE and SIGXFSZ, so that a write to a closed pipe or past the file size limit fails
// instead of terminating the process.
void rp_stream_report_failed_writes(void);

int rp_stream_get_errno(void);
