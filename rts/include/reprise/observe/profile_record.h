// The temporary file that a profiled program writes for `reprise profile`.
//
// It contains a header, followed by as many records of each kind as the header gives, in the order
// of its fields. A frame is followed by its function and file names; a site or a resume by its
// function, file and operation names; a retainer by the name of a variable; and a band by its
// label. Each is NUL-terminated. Records are numbered from 1.
#pragma once

#include "reprise/base/statistics.h"

typedef struct RpRecordHeader {
  bool complete; // false if the program was still running
  uint32_t frame_count;
  uint32_t site_count;
  uint32_t cell_count;
  uint32_t timeline_sample_count;
  uint32_t resume_count;
  uint32_t call_count;
  uint32_t retainer_count;
  uint32_t band_count;
  bool has_heap_overflowed;
  RpStatistics statistics;
  RpWord chunk_bytes;
  RpWord copy_limit_words;
  double total_seconds;
  double collector_seconds;
  double profiler_seconds;
} RpRecordHeader;

// An info table, which for a retainer may be that of an object.
typedef struct RpFrameRecord {
  uint32_t line;
  uint32_t column;
  uint8_t kind; // the RpKind of the info table
  RpWord overflows;
  RpWord repeated_overflows; // of a chunk that had overflowed before
} RpFrameRecord;

// The operations that copy words. Estimates are scaled to the exact total of their phase.
typedef enum RpPhase { RP_PHASE_CAPTURE, RP_PHASE_RESUME, RP_PHASE_THAW, RP_PHASES } RpPhase;

typedef struct RpSiteRecord {
  uint32_t line; // 0 if it is not known
  uint32_t column;
  uint32_t prefix; // an earlier site whose call path lacks `caller`, or 0
  uint32_t caller; // a frame, if there is a prefix
  bool sampled;
  RpWord captures;
  RpWord first_resumes;
  RpWord second_resumes;
  RpWord resumes;
  RpWord one_shot_resumes;
  RpWord words[RP_PHASES];
  RpWord chunks_relinked;
  double seconds;
} RpSiteRecord;

typedef enum RpCellKind {
  RP_CELL_FRAME, // words copied of the frame `key`
  RP_CELL_STACK, // words copied for the stack `parent` extended by the older frame `key`
  RP_CELL_DEPTH, // captures of about `largest` frames
  RP_CELL_SIZE,  // captures whose size in words has `key` bits
  RP_CELL_KINDS,
} RpCellKind;

// One histogram bucket of the stack samples of one site.
typedef struct RpCell {
  uint16_t kind;  // an RpCellKind
  uint16_t phase; // an RpPhase
  uint32_t site;
  uint32_t parent; // an earlier cell, or 0
  uint32_t key;
  RpWord largest;
  double weight; // an estimate, if the site is sampled
} RpCell;

// One sample of the profile's timeline.
typedef struct RpTimelineSample {
  double seconds;
  RpWord heap_bytes;
  RpWord words_copied;
} RpTimelineSample;

// The resumes of one site's continuations at one source location.
typedef struct RpResumeRecord {
  uint32_t site;
  uint32_t line;
  uint32_t column;
  RpWord resumes;
  RpWord one_shot_resumes;
} RpResumeRecord;

typedef enum RpResource { RP_RESOURCE_NS, RP_RESOURCE_BYTES, RP_RESOURCES } RpResource;

// A call stack: that of `parent` extended by the newer frame `frame`.
typedef struct RpCallNode {
  uint32_t parent; // an earlier node, or 0
  uint32_t frame;  // 0 if the stack has only frames of the runtime
  RpWord amounts[RP_RESOURCES];
} RpCallNode;

// A node of the largest census: Note [Heap census] in rts/observe/heap/census.h.
typedef struct RpRetainerRecord {
  uint32_t parent; // an earlier retainer, or 0
  uint32_t frame;
  bool is_caf;
  RpWord bytes;
  RpWord object_count;
} RpRetainerRecord;

// One band of one census.
typedef struct RpBandRecord {
  uint32_t sample; // 0 for the largest census; the history is numbered from 1
  bool is_by_function;
  double seconds;
  RpWord bytes;
} RpBandRecord;
