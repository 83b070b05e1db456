#include "rts/observe/eventlog/writer.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "rts/base/clock.h"
#include "rts/base/sizes.h"
#include "rts/base/utf8.h"

enum { VARIABLE_SIZE = 0xffff, END_OF_EVENTS = 0xffff, MAX_NUMBERS = 3 };
enum { EVENT_HEADER_BYTES = 2 + 8, MAX_EVENT_BYTES = 64 + RP_EVENT_TEXT_BYTES };

static const struct {
  const char *description;
  uint8_t number_bytes[MAX_NUMBERS + 1]; // ends with 0
  bool has_text;
  uint8_t nul_count; // after the text
} types[RP_EVENT_TYPES] = {
    [RP_EVENT_CREATE_THREAD] = {"Create thread", {4}, false, 0},
    [RP_EVENT_RUN_THREAD] = {"Run thread", {4}, false, 0},
    [RP_EVENT_STOP_THREAD] = {"Stop thread", {4, 2, 4}, false, 0},
    [RP_EVENT_START_COLLECTION] = {"Start of collection", {0}, false, 0},
    [RP_EVENT_END_COLLECTION] = {"End of collection", {0}, false, 0},
    [RP_EVENT_BLOCK] = {"Block", {4, 8, 2}, false, 0},
    [RP_EVENT_USER_MESSAGE] = {"User message", {0}, true, 0},
    [RP_EVENT_CREATE_CAPSET] = {"Create capability set", {4, 2}, false, 0},
    [RP_EVENT_ASSIGN_CAP] = {"Add capability to set", {4, 2}, false, 0},
    [RP_EVENT_RUNTIME_NAME] = {"Runtime's name", {4}, true, 0},
    [RP_EVENT_THREAD_LABEL] = {"Thread label", {4}, true, 0},
    [RP_EVENT_CREATE_CAP] = {"Create capability", {2}, false, 0},
    [RP_EVENT_DELETE_CAP] = {"Delete capability", {2}, false, 0},
    [RP_EVENT_HEAP_ALLOCATED] = {"Bytes allocated", {4, 8}, false, 0},
    [RP_EVENT_HEAP_SIZE] = {"Heap size", {4, 8}, false, 0},
    [RP_EVENT_HEAP_LIVE] = {"Live bytes", {4, 8}, false, 0},
    // If RP_EVENT_USER_MARKER is declared without RP_EVENT_STOP_CODES_ARE_STANDARD, readers assume
    // the format of GHC 7.8.2, which numbered the thread stop reasons differently.
    [RP_EVENT_USER_MARKER] = {"User marker", {0}, true, 0},
    [RP_EVENT_STOP_CODES_ARE_STANDARD] = {"Stop codes are standard", {0}, false, 0},
    // The text of this event is seven empty filters.
    [RP_EVENT_HEAP_PROFILE_BEGIN] = {"Start of heap profile", {1, 8, 4}, true, 7},
    [RP_EVENT_HEAP_SAMPLE_BEGIN] = {"Start of heap sample", {8}, false, 0},
    [RP_EVENT_HEAP_SAMPLE_STRING] = {"Band of heap sample", {1, 8}, true, 1},
    [RP_EVENT_HEAP_SAMPLE_END] = {"End of heap sample", {8}, false, 0},
    [RP_EVENT_USER_BINARY_MESSAGE] = {"User binary message", {0}, true, 0},
};

static RpWord get_elapsed_ns(const RpEventWriter *writer) {
  return rp_read_clock_ns(CLOCK_MONOTONIC) - writer->file->started_ns;
}

static void put_number(RpEventWriter *writer, RpWord number, size_t size_bytes) {
  while (size_bytes--)
    writer->block[writer->used_bytes++] = (unsigned char)(number >> 8 * size_bytes);
}

static void put_bytes(RpEventWriter *writer, const char *bytes, size_t size_bytes) {
  memcpy(writer->block + writer->used_bytes, bytes, size_bytes);
  writer->used_bytes += size_bytes;
}

static size_t get_fixed_payload_bytes(RpEventType type) {
  size_t total = 0;
  for (const uint8_t *size = types[type].number_bytes; *size; size++)
    total += *size;
  return total;
}

// Readers reject invalid UTF-8, so the text is truncated before the first invalid byte.
static size_t measure_valid_utf8(const char *text) {
  const uint8_t *bytes = (const uint8_t *)text;
  size_t size = strnlen(text, RP_EVENT_TEXT_BYTES);
  size_t length = 0;
  while (length < size) {
    size_t next = rp_utf8_get_encoded_size(rp_utf8_decode(bytes + length, size - length));
    if (next == 1 && !isascii(bytes[length]))
      break;
    length += next;
  }
  return length;
}

static void put_event(RpEventWriter *writer, RpEventType type, RpWord time_ns,
                      const RpWord *numbers, const char *text, size_t length) {
  put_number(writer, type, 2);
  put_number(writer, time_ns, 8);
  if (text)
    put_number(writer, get_fixed_payload_bytes(type) + length + types[type].nul_count, 2);
  for (size_t i = 0; i < MAX_NUMBERS && types[type].number_bytes[i]; i++)
    put_number(writer, numbers[i], types[type].number_bytes[i]);
  if (text)
    put_bytes(writer, text, length);
  put_number(writer, 0, types[type].nul_count);
}

static void flush_buffer(RpEventWriter *writer, size_t size_bytes) {
  if (rp_owns_output_file(&writer->file->output))
    fwrite(writer->block, 1, size_bytes, writer->file->output.stream);
  writer->used_bytes = 0;
}

// Reserves space for the block's first event, which is written when the block's size is known.
static void begin_block(RpEventWriter *writer) {
  writer->block_started_ns = get_elapsed_ns(writer);
  writer->used_bytes = EVENT_HEADER_BYTES + get_fixed_payload_bytes(RP_EVENT_BLOCK);
}

static void end_block(RpEventWriter *writer) {
  size_t size_bytes = writer->used_bytes;
  writer->used_bytes = 0;
  put_event(writer, RP_EVENT_BLOCK, writer->block_started_ns,
            (RpWord[]){size_bytes, get_elapsed_ns(writer), writer->cap_index}, nullptr, 0);
  flush_buffer(writer, size_bytes);
}

static void declare_type(RpEventWriter *writer, RpEventType type) {
  const char *description = types[type].description;
  put_bytes(writer, "etb", 4);
  put_number(writer, type, 2);
  put_number(writer, types[type].has_text ? VARIABLE_SIZE : get_fixed_payload_bytes(type), 2);
  put_number(writer, strlen(description), 4);
  put_bytes(writer, description, strlen(description));
  put_number(writer, 0, 4); // the size of any further information
  put_bytes(writer, "ete", 4);
}

RpEventWriter *rp_add_event_writer(RpEventFile *file, unsigned cap_index) {
  RpEventWriter *writer = malloc(sizeof *writer);
  if (writer) {
    writer->file = file;
    writer->cap_index = cap_index;
    begin_block(writer);
  }
  return writer;
}

void rp_remove_event_writer(RpEventWriter *writer) {
  end_block(writer);
  free(writer);
}

static void write_header(RpEventWriter *writer) {
  writer->used_bytes = 0;
  put_bytes(writer, "hdrbhetb", 8);
  for (RpEventType type = 0; type < RP_EVENT_TYPES; type++)
    if (types[type].description)
      declare_type(writer, type);
  put_bytes(writer, "hetehdredatb", 12);
  flush_buffer(writer, writer->used_bytes);
  begin_block(writer);
}

RpEventWriter *rp_open_eventlog(const char *path) {
  RpEventFile *file = malloc(sizeof *file);
  if (!file)
    return nullptr;
  file->started_ns = rp_read_clock_ns(CLOCK_MONOTONIC);
  RpEventWriter *writer = rp_add_event_writer(file, 0);
  if (!writer || !rp_open_output_file(&file->output, path)) {
    free(writer);
    free(file);
    return nullptr;
  }
  setvbuf(file->output.stream, nullptr, _IONBF, 0);
  write_header(writer);
  return writer;
}

// Preserves the program's errno.
void rp_flush_events(RpEventWriter *writer) {
  int saved_errno = errno;
  end_block(writer);
  begin_block(writer);
  errno = saved_errno;
}

static void append_event(RpEventWriter *writer, RpEventType type, const RpWord *numbers,
                         const char *text, size_t length) {
  if (writer->used_bytes + MAX_EVENT_BYTES > RP_EVENT_BLOCK_BYTES)
    rp_flush_events(writer);
  put_event(writer, type, get_elapsed_ns(writer), numbers, text, length);
}

void rp_write_event(RpEventWriter *writer, RpEventType type, const RpWord *numbers,
                    const char *text) {
  append_event(writer, type, numbers, text, text ? measure_valid_utf8(text) : 0);
}

void rp_write_binary_event(RpEventWriter *writer, RpEventType type, const char *bytes,
                           size_t size_bytes) {
  append_event(writer, type, (RpWord[MAX_NUMBERS]){}, bytes,
               rp_min(size_bytes, RP_EVENT_TEXT_BYTES));
}

bool rp_close_eventlog(RpEventWriter *writer) {
  end_block(writer);
  put_number(writer, END_OF_EVENTS, 2);
  flush_buffer(writer, writer->used_bytes);
  bool written = rp_close_output_file(&writer->file->output);
  free(writer->file);
  free(writer);
  return written;
}
