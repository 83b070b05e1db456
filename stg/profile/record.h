// The parsed form of a binary record: reprise/observe/profile_record.h.
#pragma once

#include "reprise/observe/profile_record.h"
#include "stg/profile/values.h"

// The strings are UTF-8, and empty if unknown.
typedef struct RpRecordedPosition {
  const char *function;
  const char *file;
  uint32_t line;
  uint32_t column;
} RpRecordedPosition;

typedef struct RpRecordedFrame {
  RpFrameRecord counts;
  RpRecordedPosition position;
} RpRecordedFrame;

typedef struct RpRecordedSite {
  RpSiteRecord counts;
  RpRecordedPosition position;
  const char *operation;
  GArray *cells[RP_CELL_KINDS][RP_PHASES]; // of cell ids
  GArray *resume_ids;
} RpRecordedSite;

typedef struct RpRecordedResume {
  RpResumeRecord counts;
  RpRecordedPosition position;
  const char *operation;
} RpRecordedResume;

typedef struct RpRecordedRetainer {
  RpRetainerRecord counts;
  const char *variable; // of the parent
} RpRecordedRetainer;

typedef struct RpRecordedBand {
  RpBandRecord counts;
  const char *label;
} RpRecordedBand;

// All arrays except `timeline` are indexed by id, which starts at 1.
typedef struct RpRecord {
  RpArena *arena;
  RpRecordHeader head;
  RpRecordedFrame *frames;
  RpRecordedSite *sites;
  RpCell *cells;
  RpTimelineSample *timeline;
  RpRecordedResume *resumes;
  RpCallNode *calls;
  RpRecordedRetainer *retainers;
  RpRecordedBand *bands;
} RpRecord;

// Returns false if `bytes` is corrupt. Call rp_record_clear even then.
bool rp_record_read(RpRecord *record, GBytes *bytes);
void rp_record_clear(RpRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RpRecord, rp_record_clear)

// Formats `position` as in "queens.stg:12:5".
const char *rp_format_recorded_position(const RpRecord *record, RpRecordedPosition position);
