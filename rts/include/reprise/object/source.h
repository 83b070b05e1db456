// The source positions and variable names of generated code.
//
// Note [Source descriptors]
// ~~~~~~~~~~~~~~~~~~~~~~~~~
// Generated code has the name of its source function, even after inlining. If `has_source` is set
// in its info table, more NUL-terminated strings follow the name:
//
//   "tree.stg" … "total" "26 7 14" "right" "n"
//    ▲            ▲       │  │ │    └ one for each word after the header; empty if it has no name
//    │            name    │  line and column
//    └────────────────────┘ the file's name is this many bytes before `name`
//
// A module therefore needs one string, and no relocations except those of the names. A descriptor
// is parsed only on demand.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "reprise/object/object.h"

// Later words have no names, so that the size of descriptors is linear in the size of the code.
enum { RP_MAX_NAMED_WORDS = 64 };

// The position is that of the pending call for a frame, of the definition for a closure, and of the
// primop for the code after a control primop.
typedef struct RpSource {
  const char *function;
  const char *file; // NULL if only the name is known
  unsigned line;
  unsigned column;
  const char *word_names;
} RpSource;

static inline const char *rp_get_next_string(const char *text) {
  return text + strlen(text) + 1;
}

// Accepts any info table.
static inline RpSource rp_get_source(const RpInfo *info) {
  RpSource source = {.function = info->name};
  if (!info->has_source)
    return source;
  char *rest;
  source.file = info->name - strtoul(rp_get_next_string(info->name), &rest, 10);
  source.line = (unsigned)strtoul(rest, &rest, 10);
  source.column = (unsigned)strtoul(rest, &rest, 10);
  source.word_names = rest + 1;
  return source;
}

// Returns the name of the variable at index `word` of a frame or closure, where the header is word
// 0, or "" if it has no name.
static inline const char *rp_get_word_name(const RpInfo *info, size_t word) {
  if (!info->has_source || word > RP_MAX_NAMED_WORDS)
    return "";
  const char *name = rp_get_source(info).word_names;
  while (--word)
    name = rp_get_next_string(name);
  return name;
}
