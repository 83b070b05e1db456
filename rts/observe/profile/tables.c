#include <string.h>

#include "rts/observe/profile/state.h"

// Returns the number of the record for `key`, adding a copy of `initial` if the key is new.
static uint32_t intern_record(RpCap *cap, RpRecordTable *table, RpWord key, const void *initial,
                              size_t size_words) {
  size_t number = rp_map_get_or_assign_id(cap, &table->numbers, key);
  if (number * size_words > table->words.count)
    memcpy(rp_vector_extend(cap, &table->words, size_words), initial, size_words * sizeof(RpWord));
  return number;
}

uint32_t rp_intern_frame(RpCap *cap, const RpInfo *info) {
  return intern_record(cap, &cap->profile->frames, (RpWord)info, &(RpFrameEntry){.info = info},
                       RP_WORDS_OF(RpFrameEntry));
}

RpFrameEntry *rp_get_frame_entry(const RpProfile *profile, uint32_t number) {
  return (RpFrameEntry *)profile->frames.words.items + number - 1;
}

uint32_t rp_intern_cell(RpCap *cap, RpCell prototype) {
  // The parent cell determines the site, kind and phase.
  RpWord root =
      ((RpWord)prototype.site * RP_CELL_KINDS + prototype.kind) * RP_PHASES + prototype.phase;
  RpWord owner = prototype.parent ? 2 * (RpWord)prototype.parent + 1 : 2 * root;
  enum { KEY_BITS = 28 };
  return intern_record(cap, &cap->profile->cells, owner << KEY_BITS | prototype.key, &prototype,
                       RP_WORDS_OF(RpCell));
}

RpCell *rp_get_cell(const RpProfile *profile, uint32_t number) {
  return (RpCell *)profile->cells.words.items + number - 1;
}

uint32_t rp_intern_call(RpCap *cap, uint32_t parent, uint32_t frame) {
  enum { FRAME_BITS = 24 };
  return intern_record(cap, &cap->profile->calls, ((RpWord)parent + 1) << FRAME_BITS | frame,
                       &(RpCallNode){.parent = parent, .frame = frame}, RP_WORDS_OF(RpCallNode));
}

RpCallNode *rp_get_call_node(const RpProfile *profile, uint32_t number) {
  return (RpCallNode *)profile->calls.words.items + number - 1;
}

uint32_t rp_intern_resume(RpCap *cap, const RpSite *site, const RpOrigin *origin) {
  RpWord origin_id = rp_map_get_or_assign_id(cap, &cap->profile->origin_ids, (RpWord)origin);
  RpResumeEntry entry = {
      origin, {.site = site->number, .line = origin->source.line, .column = origin->source.column}};
  return intern_record(cap, &cap->profile->resumes, origin_id << RP_SITE_BITS | site->number,
                       &entry, RP_WORDS_OF(RpResumeEntry));
}

void rp_free_record_table(RpRecordTable *table) {
  rp_map_free(&table->numbers);
  rp_vector_free(&table->words);
}
