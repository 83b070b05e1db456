// The encoding of GHC's eventlog: a header that declares the event types, followed by blocks of
// events, each labelled with its capability. Numbers are big-endian.
#pragma once

#include "reprise/base/word.h"
#include "rts/observe/output_file.h"

// The numbers are GHC's.
typedef enum RpEventType {
  RP_EVENT_CREATE_THREAD = 0,
  RP_EVENT_RUN_THREAD = 1,
  RP_EVENT_STOP_THREAD = 2,
  RP_EVENT_START_COLLECTION = 9,
  RP_EVENT_END_COLLECTION = 10,
  RP_EVENT_BLOCK = 18,
  RP_EVENT_USER_MESSAGE = 19,
  RP_EVENT_CREATE_CAPSET = 25,
  RP_EVENT_ASSIGN_CAP = 27,
  RP_EVENT_RUNTIME_NAME = 29,
  RP_EVENT_THREAD_LABEL = 44,
  RP_EVENT_CREATE_CAP = 45,
  RP_EVENT_DELETE_CAP = 46,
  RP_EVENT_HEAP_ALLOCATED = 49,
  RP_EVENT_HEAP_SIZE = 50,
  RP_EVENT_HEAP_LIVE = 51,
  RP_EVENT_USER_MARKER = 58,
  RP_EVENT_STOP_CODES_ARE_STANDARD = 59,
  RP_EVENT_HEAP_PROFILE_BEGIN = 160,
  RP_EVENT_HEAP_SAMPLE_BEGIN = 162,
  RP_EVENT_HEAP_SAMPLE_STRING = 164,
  RP_EVENT_HEAP_SAMPLE_END = 165,
  RP_EVENT_USER_BINARY_MESSAGE = 181,
  RP_EVENT_TYPES,
} RpEventType;

enum { RP_EVENT_BLOCK_BYTES = 1 << 16, RP_EVENT_TEXT_BYTES = 1024 };

typedef struct RpEventFile {
  RpOutputFile output;
  RpWord started_ns;
} RpEventFile;

// The buffer of one capability. Writers share only the stream, whose lock covers a whole block.
typedef struct RpEventWriter {
  RpEventFile *file;
  unsigned cap_index;
  RpWord block_started_ns;
  size_t used_bytes;
  unsigned char block[RP_EVENT_BLOCK_BYTES];
} RpEventWriter;

// Creates the file, and returns the writer of capability 0. Returns NULL, with errno set, on
// failure.
RpEventWriter *rp_open_eventlog(const char *path);
// Returns another writer for `file`, or NULL if memory is exhausted.
RpEventWriter *rp_add_event_writer(RpEventFile *file, unsigned cap_index);
// Flushes and frees a writer from rp_add_event_writer.
void rp_remove_event_writer(RpEventWriter *writer);
// Closes the file of `writer`, which must be its last. Returns false, with errno set, on failure.
bool rp_close_eventlog(RpEventWriter *writer);

// `type` determines the length of `numbers` and whether there is a `text`. The text is truncated to
// RP_EVENT_TEXT_BYTES.
void rp_write_event(RpEventWriter *writer, RpEventType type, const RpWord *numbers,
                    const char *text);
// Writes an event whose only payload is `bytes`, which need not be UTF-8.
void rp_write_binary_event(RpEventWriter *writer, RpEventType type, const char *bytes,
                           size_t size_bytes);
// Writes the buffered events to the file.
void rp_flush_events(RpEventWriter *writer);
