// The inspector's indented text format.
#include "rts/observe/inspect/format.h"
#include "rts/observe/inspect/format_value.h"

static void write_object(const RpInspectorOutput *output, const char *title, size_t code) {
  fprintf(output->out, "#%zu ", output->object);
  rp_write_escaped_text(output->out, title, false);
  if (code)
    fprintf(output->out, ", code %zu", code);
}

static void write_segment(const RpInspectorOutput *output, const char *title) {
  fprintf(output->out, "  %s\n", title);
}

static void write_frame(const RpInspectorOutput *output, const char *title, bool is_last) {
  fprintf(output->out, "    %zu. ", output->frame);
  rp_write_escaped_text(output->out, title, false);
  if (is_last)
    fputs(", returns to the resumer", output->out);
  else
    fprintf(output->out, ", returns to %zu", output->frame + 1);
}

static void write_field(const RpInspectorOutput *output, const char *name, const char *value,
                        [[maybe_unused]] size_t target) {
  if (name) {
    fputs(output->frame ? "\n         " : "\n     ", output->out);
    rp_write_escaped_text(output->out, name, false);
    fputs(" =", output->out);
  }
  fputc(' ', output->out);
  rp_write_escaped_text(output->out, value, false);
}

static void write_remark(const RpInspectorOutput *output, const char *text) {
  fprintf(output->out, "%s(%s)\n", output->object ? "  " : "", text);
}

const RpInspectorFormat rp_text_format = {.opening = "",
                                          .closing = "",
                                          .write_object = write_object,
                                          .write_segment = write_segment,
                                          .write_frame = write_frame,
                                          .write_field = write_field,
                                          .write_remark = write_remark,
                                          .end_of_item = "\n",
                                          .end_of_segment = ""};
