// The inspector's internal state.
//
// An object is numbered when a field first points to it, and objects are described in numerical
// order. The search is therefore breadth-first, visits each object once, needs no recursion, and is
// bounded by `max_objects`. It does not allocate on the heap, so no object moves.
#pragma once

#include "reprise/control/control.h"
#include "rts/base/address_map.h"
#include "rts/base/vector.h"
#include "rts/observe/inspect/format.h"

typedef struct RpInspector {
  RpCap *cap;
  const RpInspectorFormat *format;
  RpInspectorOutput output;
  size_t max_objects;
  size_t frames_to_show; // the remaining budgets
  size_t frames_to_count;
  bool has_omitted_objects;
  RpVector objects; // indexed by the object's number minus 1
  RpAddressMap object_numbers;
  RpAddressMap code_numbers;
  RpAddressMap chunk_numbers;
} RpInspector;

// `name` is NULL for a positional field.
void rp_show_field(RpInspector *inspector, const char *name, RpRep rep, RpWord word);
// Shows the payload of the closure or ordinary frame at `words`.
void rp_show_variables(RpInspector *inspector, const RpWord *words);
// Shows `count` arguments that have not yet been passed to a function.
void rp_show_arguments(RpInspector *inspector, const RpWord *words, const char *reps, size_t count);

void rp_show_continuation(RpInspector *inspector, const RpContinuation *continuation);
