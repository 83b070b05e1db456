#include "stg/profile/record.h"

#include <string.h>

#include "reprise/object/object.h"

typedef struct Reader {
  RpArena *arena;
  const char *next;
  size_t remaining_bytes;
  bool is_corrupt;
} Reader;

static void read_bytes(Reader *reader, void *destination, size_t size) {
  reader->is_corrupt |= size > reader->remaining_bytes;
  if (reader->is_corrupt)
    return;
  memcpy(destination, reader->next, size);
  reader->next += size;
  reader->remaining_bytes -= size;
}

static const char *read_string(Reader *reader) {
  size_t length = strnlen(reader->next, reader->remaining_bytes);
  reader->is_corrupt |= length == reader->remaining_bytes;
  if (reader->is_corrupt)
    return "";
  g_autofree char *valid = g_utf8_make_valid(reader->next, (gssize)length);
  reader->next += length + 1;
  reader->remaining_bytes -= length + 1;
  return rp_arena_printf(reader->arena, "%s", valid);
}

static RpRecordedPosition read_position(Reader *reader, uint32_t line, uint32_t column) {
  const char *function = read_string(reader);
  return (RpRecordedPosition){function, read_string(reader), line, column};
}

static void read_frame(Reader *reader, RpRecordedFrame *frame) {
  read_bytes(reader, &frame->counts, sizeof frame->counts);
  frame->position = read_position(reader, frame->counts.line, frame->counts.column);
  // The name "thaw" would suggest the cost of thawing, which belongs to the frames that are thawed.
  if (frame->counts.kind == RP_THAW_FRAME)
    frame->position.function = "links to frozen frames";
  if (frame->counts.kind > RP_FRAME)
    frame->position.function = rp_arena_printf(reader->arena, "(%s)", frame->position.function);
}

static void read_site(Reader *reader, RpRecord *record, uint32_t id) {
  RpRecordedSite *site = &record->sites[id];
  read_bytes(reader, &site->counts, sizeof site->counts);
  reader->is_corrupt |= site->counts.prefix >= id || site->counts.caller > record->head.frame_count;
  site->resume_ids = g_array_new(false, false, sizeof(uint32_t));
  site->position = read_position(reader, site->counts.line, site->counts.column);
  site->operation = read_string(reader);
  for (RpCellKind kind = 0; kind < RP_CELL_KINDS; kind++)
    for (RpPhase phase = 0; phase < RP_PHASES; phase++)
      site->cells[kind][phase] = g_array_new(false, false, sizeof(uint32_t));
}

static bool is_valid_cell(const RpRecordHeader *head, const RpCell *cell, uint32_t id) {
  if (cell->kind >= RP_CELL_KINDS || cell->phase >= RP_PHASES || !cell->site ||
      cell->site > head->site_count || cell->parent >= id)
    return false;
  if (cell->kind == RP_CELL_DEPTH || cell->kind == RP_CELL_SIZE)
    return cell->kind == RP_CELL_DEPTH || cell->key < 63;
  return cell->key <= head->frame_count;
}

static void read_cell(Reader *reader, RpRecord *record, uint32_t id) {
  RpCell *cell = &record->cells[id];
  read_bytes(reader, cell, sizeof *cell);
  reader->is_corrupt |= !is_valid_cell(&record->head, cell, id);
  if (!reader->is_corrupt)
    g_array_append_val(record->sites[cell->site].cells[cell->kind][cell->phase], id);
}

static void read_resume(Reader *reader, RpRecord *record, uint32_t id) {
  RpRecordedResume *resume = &record->resumes[id];
  read_bytes(reader, &resume->counts, sizeof resume->counts);
  resume->position = read_position(reader, resume->counts.line, resume->counts.column);
  resume->operation = read_string(reader);
  reader->is_corrupt |= !resume->counts.site || resume->counts.site > record->head.site_count;
  if (!reader->is_corrupt)
    g_array_append_val(record->sites[resume->counts.site].resume_ids, id);
}

static void read_call(Reader *reader, RpRecord *record, uint32_t id) {
  RpCallNode *call = &record->calls[id];
  read_bytes(reader, call, sizeof *call);
  reader->is_corrupt |= call->parent >= id || call->frame > record->head.frame_count;
}

static void read_retainer(Reader *reader, RpRecord *record, uint32_t id) {
  RpRecordedRetainer *retainer = &record->retainers[id];
  read_bytes(reader, &retainer->counts, sizeof retainer->counts);
  retainer->variable = read_string(reader);
  reader->is_corrupt |=
      retainer->counts.parent >= id || retainer->counts.frame > record->head.frame_count;
}

static void read_band(Reader *reader, RpRecordedBand *band) {
  read_bytes(reader, &band->counts, sizeof band->counts);
  band->label = read_string(reader);
}

bool rp_record_read(RpRecord *record, GBytes *bytes) {
  *record = (RpRecord){.arena = rp_arena_new()};
  Reader reader = {.arena = record->arena};
  reader.next = g_bytes_get_data(bytes, &reader.remaining_bytes);
  RpRecordHeader head = {0};
  read_bytes(&reader, &head, sizeof head);
  size_t item_count = (size_t)head.frame_count + head.site_count + head.cell_count +
                      head.timeline_sample_count + head.resume_count + head.call_count +
                      head.retainer_count + head.band_count;
  if (reader.is_corrupt || item_count > reader.remaining_bytes)
    return false;
  record->head = head;
  record->frames = RP_NEW(record->arena, RpRecordedFrame, head.frame_count + 1);
  record->sites = RP_NEW(record->arena, RpRecordedSite, head.site_count + 1);
  record->cells = RP_NEW(record->arena, RpCell, head.cell_count + 1);
  record->timeline = RP_NEW(record->arena, RpTimelineSample, head.timeline_sample_count + 1);
  record->resumes = RP_NEW(record->arena, RpRecordedResume, head.resume_count + 1);
  record->calls = RP_NEW(record->arena, RpCallNode, head.call_count + 1);
  record->retainers = RP_NEW(record->arena, RpRecordedRetainer, head.retainer_count + 1);
  record->bands = RP_NEW(record->arena, RpRecordedBand, head.band_count + 1);
  record->frames[0].position = (RpRecordedPosition){.function = "", .file = ""};
  for (uint32_t id = 1; id <= head.frame_count; id++)
    read_frame(&reader, &record->frames[id]);
  for (uint32_t id = 1; id <= head.site_count; id++)
    read_site(&reader, record, id);
  for (uint32_t id = 1; id <= head.cell_count; id++)
    read_cell(&reader, record, id);
  read_bytes(&reader, record->timeline, head.timeline_sample_count * sizeof(RpTimelineSample));
  for (uint32_t id = 1; id <= head.resume_count; id++)
    read_resume(&reader, record, id);
  for (uint32_t id = 1; id <= head.call_count; id++)
    read_call(&reader, record, id);
  for (uint32_t id = 1; id <= head.retainer_count; id++)
    read_retainer(&reader, record, id);
  for (uint32_t id = 1; id <= head.band_count; id++)
    read_band(&reader, &record->bands[id]);
  return !reader.is_corrupt && !reader.remaining_bytes;
}

void rp_record_clear(RpRecord *record) {
  for (uint32_t id = 1; id <= record->head.site_count; id++) {
    g_array_unref(record->sites[id].resume_ids);
    for (RpCellKind kind = 0; kind < RP_CELL_KINDS; kind++)
      for (RpPhase phase = 0; phase < RP_PHASES; phase++)
        g_array_unref(record->sites[id].cells[kind][phase]);
  }
  rp_arena_free(record->arena);
}

const char *rp_format_recorded_position(const RpRecord *record, RpRecordedPosition position) {
  return *position.file ? rp_arena_printf(record->arena, "%s:%u:%u", position.file, position.line,
                                          position.column)
                        : "(unknown)";
}
