// The inspector's Graphviz format. Object 3 is the node o3, its frame 2 is o3f2, and code 1 is c1.
// Each node is a table with a row for each field. Edges are written to the appendix, because an
// edge inside a cluster moves its endpoints into that cluster.
#include "rts/observe/inspect/format.h"
#include "rts/observe/inspect/format_value.h"

static RpShortString format_node_id(size_t object, size_t frame) {
  return frame ? rp_format_short_string("o%zuf%zu", object, frame)
               : rp_format_short_string("o%zu", object);
}

static void begin_node(const RpInspectorOutput *output, const char *colour, const char *title) {
  fprintf(output->out,
          "  %s [label=<<table border=\"0\" cellborder=\"1\" cellspacing=\"0\" cellpadding=\"4\" "
          "color=\"#8a93a0\"><tr><td align=\"left\" bgcolor=\"%s\"><b>%s%zu%s</b> ",
          format_node_id(output->object, output->frame).text, colour, output->frame ? "" : "#",
          output->frame ?: output->object, output->frame ? "." : "");
  rp_write_escaped_text(output->out, title, true);
  fputs("</td></tr>", output->out);
}

static void write_object(const RpInspectorOutput *output, const char *title, size_t code) {
  begin_node(output, code ? "#fdebc8" : "#e3f1df", title);
  if (code)
    fprintf(output->appendix,
            "  c%zu [label=\"code %zu\", shape=ellipse, color=\"#8a93a0\", margin=0.05];\n"
            "  o%zu -> c%zu [style=dashed];\n",
            code, code, output->object, code);
}

static void write_segment(const RpInspectorOutput *output, const char *title) {
  fprintf(output->out,
          "  subgraph cluster_%s {\n  label=\"%s\"; style=\"rounded,filled\"; color=\"#c5ccd6\"; "
          "fillcolor=\"#f7f9fc\";\n",
          format_node_id(output->object, output->frame + 1).text, title);
}

// Writes the edge to `frame` from the previous frame or, for the first, from the continuation.
static void write_frame_edge(const RpInspectorOutput *output, size_t frame) {
  fprintf(output->appendix, "  %s -> %s [color=\"#2f62b3\", penwidth=2, weight=10];\n",
          format_node_id(output->object, frame - 1).text,
          format_node_id(output->object, frame).text);
}

static void write_frame(const RpInspectorOutput *output, const char *title,
                        [[maybe_unused]] bool is_last) {
  begin_node(output, "#dbe7fb", title);
  write_frame_edge(output, output->frame);
}

static void write_field(const RpInspectorOutput *output, const char *name, const char *value,
                        size_t target) {
  fprintf(output->out, "<tr><td port=\"p%zu\" align=\"left\" bgcolor=\"white\">", output->field);
  rp_write_escaped_text(output->out,
                        name ? rp_format_short_string("%s = %s", name, value).text : value, true);
  fputs("</td></tr>", output->out);
  if (target)
    fprintf(output->appendix, "  %s:p%zu:e -> o%zu;\n",
            format_node_id(output->object, output->frame).text, output->field, target);
}

static void write_remark(const RpInspectorOutput *output, const char *text) {
  fprintf(output->out, "  %s [label=\"(%s)\"];\n",
          format_node_id(output->object, output->frame + 1).text, text);
  if (output->object)
    write_frame_edge(output, output->frame + 1);
}

const RpInspectorFormat rp_graph_format = {
    .opening = "digraph {\n"
               "  graph [fontname=Helvetica, fontsize=10, labeljust=l, "
               "labelloc=b, nodesep=0.5, ranksep=0.35];\n"
               "  node [fontname=Helvetica, fontsize=11, shape=plain];\n"
               "  edge [color=\"#5b6470\", arrowsize=0.7];\n",
    .closing = "}\n",
    .write_object = write_object,
    .write_segment = write_segment,
    .write_frame = write_frame,
    .write_field = write_field,
    .write_remark = write_remark,
    .end_of_item = "</table>>];\n",
    .end_of_segment = "  }\n"};
