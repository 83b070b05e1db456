// The inspector's output formats.
//
// The inspector calls `write_object` for each object, and then `write_field` for each of its
// fields. For a continuation it instead calls `write_segment` for each contiguous segment of
// frames, and within that `write_frame` and `write_field` for each frame. Strings may contain
// arbitrary bytes.
#pragma once

#include <stdio.h>

// The output streams and the current position.
typedef struct RpInspectorOutput {
  FILE *out;
  FILE *appendix; // written after all of `out`
  size_t object;  // `object`, `frame` and `field` count from 1; 0 is none
  size_t frame;
  size_t field;
} RpInspectorOutput;

typedef struct RpInspectorFormat {
  const char *opening;
  const char *closing;
  // `code` is the number of a closure's code, or 0 for other objects.
  void (*write_object)(const RpInspectorOutput *output, const char *title, size_t code);
  void (*write_segment)(const RpInspectorOutput *output, const char *title);
  void (*write_frame)(const RpInspectorOutput *output, const char *title, bool is_last);
  // `name` is NULL for a positional field. `target` is the number of the object that the field
  // points to, or 0.
  void (*write_field)(const RpInspectorOutput *output, const char *name, const char *value,
                      size_t target);
  // Reports what was omitted from the current continuation or, if `output->object` is 0, from the
  // whole output.
  void (*write_remark)(const RpInspectorOutput *output, const char *text);
  const char *end_of_item; // after the fields of an object or a frame
  const char *end_of_segment;
} RpInspectorFormat;

extern const RpInspectorFormat rp_text_format, rp_graph_format;
