// A continuation's frames, in the order that they will be returned to.
#include "rts/observe/inspect/format_value.h"
#include "rts/observe/inspect/inspector.h"
#include "rts/stack/walk.h"

static const char *get_mask_name(unsigned mask) {
  if (mask == RP_UNMASKED)
    return "unmasked";
  return mask == RP_MASKED ? "masked" : "masked uninterruptibly";
}

static RpShortString format_continuation_title(const RpContinuation *continuation) {
  unsigned flags = continuation->flags & ~RP_OBSERVED;
  if (flags & RP_CONSUMED)
    return rp_format_short_string("continuation, consumed");
  RpShortString title = rp_format_short_string(
      "continuation%s", flags & RP_REINSTATES_RESET ? ", resumes under a reset" : "");
  if (flags & RP_HAS_MASK_FRAMES)
    return rp_format_short_string("%s, resumes %s", title.text,
                                  get_mask_name(flags / RP_CAPTURED_MASK));
  return title;
}

static bool is_reset(const RpWord *frame) {
  return rp_is_reset((const RpControlFrame *)frame);
}

static RpShortString format_frame_title(const RpWord *frame) {
  if (rp_get_frame_info(frame)->kind == RP_MASK_FRAME)
    return rp_format_short_string("mask, entered when %s",
                                  get_mask_name(((const RpMaskFrame *)frame)->outer_mask));
  if (rp_get_frame_info(frame)->kind == RP_CATCH_FRAME)
    return rp_format_short_string("catch");
  if (rp_get_frame_info(frame) == &rp_counted_prompt_frame_info)
    return rp_format_counted_noun(((const RpCountedPromptFrame *)frame)->count, "prompt");
  return is_reset(frame) ? rp_format_short_string("reset")
                         : rp_format_code_location(rp_get_frame_info(frame));
}

static void show_contents(RpInspector *inspector, const RpWord *frame) {
  const RpHandlerFrame *handler = (const RpHandlerFrame *)frame;
  const RpValuesFrame *values = (const RpValuesFrame *)frame;
  switch (rp_get_frame_info(frame)->kind) {
  case RP_PROMPT_FRAME:
    if (!is_reset(frame))
      rp_show_field(inspector, "tag", RP_REP_POINTER, handler->operand);
    break;
  case RP_CATCH_FRAME:
    rp_show_field(inspector, "handler", RP_REP_POINTER, handler->operand);
    break;
  case RP_MARK_FRAME:
    rp_show_field(inspector, "tag", RP_REP_POINTER, handler->operand);
    rp_show_field(inspector, "value", RP_REP_POINTER, ((const RpMarkFrame *)frame)->value);
    break;
  case RP_VALUES_FRAME:
    rp_show_arguments(inspector, values->values, values->reps, values->count);
    break;
  case RP_MASK_FRAME:
    break;
  default:
    rp_show_variables(inspector, frame);
  }
}

static RpShortString format_segment_title(RpInspector *inspector, const RpChunk *chunk) {
  if (!chunk)
    return rp_format_short_string("in the continuation itself");
  return rp_format_short_string(
      "in frozen chunk %zu",
      rp_map_get_or_assign_id(inspector->cap, &inspector->chunk_numbers, (RpWord)chunk));
}

// Shows `frame` and the following frames in the same chunk. Returns the next frame, or NULL.
static const RpWord *show_segment(RpInspector *inspector, RpWalk *walk, const RpWord *frame) {
  const RpInspectorFormat *format = inspector->format;
  RpInspectorOutput *output = &inspector->output;
  const RpChunk *chunk = walk->chunk;
  format->write_segment(output, format_segment_title(inspector, chunk).text);
  for (; frame && walk->chunk == chunk && inspector->frames_to_show; inspector->frames_to_show--) {
    const RpWord *next = rp_walk_next(walk);
    output->frame++;
    format->write_frame(output, format_frame_title(frame).text, !next);
    show_contents(inspector, frame);
    fputs(format->end_of_item, output->out);
    frame = next;
  }
  fputs(format->end_of_segment, output->out);
  return frame;
}

// Frozen frames can be shared, so a small continuation can represent too many frames to count.
static void show_omitted_frame_count(RpInspector *inspector, RpWalk *walk) {
  size_t count = 1;
  const RpWord *frame;
  for (; (frame = rp_walk_next(walk)) && inspector->frames_to_count; inspector->frames_to_count--)
    count++;
  RpShortString rest = rp_format_short_string("%s%s", frame ? "at least " : "",
                                              rp_format_counted_noun(count, "more frame").text);
  inspector->format->write_remark(&inspector->output, rest.text);
}

void rp_show_continuation(RpInspector *inspector, const RpContinuation *continuation) {
  inspector->format->write_object(&inspector->output, format_continuation_title(continuation).text,
                                  0);
  fputs(inspector->format->end_of_item, inspector->output.out);
  RpWalk walk = rp_walk_frames(inspector->cap, continuation->frames,
                               continuation->frames + rp_count_live_frame_words(continuation));
  const RpWord *frame = rp_walk_next(&walk);
  while (frame && inspector->frames_to_show)
    frame = show_segment(inspector, &walk, frame);
  if (frame)
    show_omitted_frame_count(inspector, &walk);
  rp_walk_end(&walk);
  inspector->output.frame = 0;
}
