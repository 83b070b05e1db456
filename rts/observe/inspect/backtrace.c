#include "rts/observe/inspect/backtrace.h"

#include <stdlib.h>
#include <string.h>

#include "reprise/control/control.h"
#include "reprise/eval/eval.h"
#include "rts/base/base.h"
#include "rts/observe/inspect/format_value.h"
#include "rts/observe/observe.h"
#include "rts/stack/walk.h"
#include "rts/thread/thread.h"

enum { MAX_CYCLE_LENGTH = 8, MAX_FRAMES_READ = 100 * 1000 * 1000 };

// Writes frames in order, and collapses repeated cycles of up to MAX_CYCLE_LENGTH frames.
typedef struct BacktraceWriter {
  FILE *out;
  size_t remaining_lines;
  size_t omitted_count; // frames that exceeded the line limit
  // Frames written since the last collapsed cycle, latest first.
  const RpInfo *recent[MAX_CYCLE_LENGTH];
  size_t period; // the length of the current cycle, or 0
  size_t phase;
  size_t repeat_count;
} BacktraceWriter;

static void write_frame(BacktraceWriter *writer, const RpInfo *info) {
  if (!writer->remaining_lines) {
    writer->omitted_count++;
    return;
  }
  writer->remaining_lines--;
  fputs(info->kind == RP_UPDATE_FRAME ? "  in a thunk at " : "  in ", writer->out);
  rp_write_escaped_text(writer->out, rp_format_code_location(info).text, false);
  fputc('\n', writer->out);
  memmove((void *)(writer->recent + 1), (void *)writer->recent,
          sizeof writer->recent - sizeof(RpInfo *));
  writer->recent[0] = info;
}

// Writes the repeat count of the current cycle, and the frames of its incomplete last repeat.
static void end_cycle(BacktraceWriter *writer) {
  BacktraceWriter cycle = *writer;
  writer->period = writer->phase = writer->repeat_count = 0;
  if (cycle.repeat_count) {
    fprintf(writer->out, "  (the last %s, %s)\n",
            cycle.period == 1 ? "frame" : rp_format_counted_noun(cycle.period, "frame").text,
            rp_format_counted_noun(cycle.repeat_count, "more time").text);
    memset((void *)writer->recent, 0, sizeof writer->recent);
  }
  for (size_t i = 1; i <= cycle.phase; i++)
    write_frame(writer, cycle.recent[cycle.period - i]);
}

static void add_frame(BacktraceWriter *writer, const RpInfo *info) {
  if (writer->period && info != writer->recent[writer->period - 1 - writer->phase])
    end_cycle(writer);
  for (size_t i = 0; i < MAX_CYCLE_LENGTH && !writer->period && writer->remaining_lines; i++)
    if (writer->recent[i] == info)
      writer->period = i + 1;
  if (!writer->period) {
    write_frame(writer, info);
  } else if (++writer->phase == writer->period) {
    writer->phase = 0;
    writer->repeat_count++;
  }
}

// Returns the info table of the generated code that `frame` represents, or NULL.
static const RpInfo *get_generated_code(const RpWord *frame) {
  const RpInfo *info = rp_get_frame_info(frame);
  if (info->kind == RP_VALUES_FRAME) {
    // Interrupted code. If that code has its own frame, it is the next one on the stack.
    info = ((const RpValuesFrame *)frame)->target;
    return info && info->kind != RP_FRAME && info->generated ? info : nullptr;
  }
  // Only checked update frames record their thunk's source position.
  bool has_thunk_position =
      info->code == rp_checked_update && info != &rp_checked_update_frame_info;
  return info->generated || has_thunk_position ? info : nullptr;
}

static void write_backtrace(BacktraceWriter *writer, RpWalk *walk) {
  const RpWord *frame;
  size_t remaining_frames = MAX_FRAMES_READ;
  while ((frame = rp_walk_next(walk)) && rp_get_frame_info(frame) != &rp_catch_traced_frame_info &&
         --remaining_frames)
    if (get_generated_code(frame))
      add_frame(writer, get_generated_code(frame));
  end_cycle(writer);
  if (writer->omitted_count || !remaining_frames)
    fprintf(writer->out, "  (%s%s)\n", remaining_frames ? "" : "at least ",
            rp_format_counted_noun(writer->omitted_count + !remaining_frames, "more frame").text);
}

// Returns NULL if backtraces are disabled, or memory is exhausted.
static char *format_backtrace(RpCap *cap, const RpWord *frames) {
  char *text = nullptr;
  size_t size_bytes;
  BacktraceWriter writer = {.remaining_lines = cap->runtime->options.backtrace_frames};
  if (!writer.remaining_lines || !(writer.out = open_memstream(&text, &size_bytes)))
    return nullptr;
  RpWalk walk = rp_walk_frames(cap, frames, cap->chunk->words + cap->chunk->bottom);
  write_backtrace(&writer, &walk);
  rp_walk_end(&walk);
  fclose(writer.out);
  return text;
}

void rp_record_backtrace(RpCap *cap, const RpWord *frames) {
  RpBacktraces *backtraces = &cap->runtime->observers->backtraces;
  char *text = format_backtrace(cap, frames);
  rp_lock(cap, &backtraces->lock);
  free(cap->backtrace);
  cap->backtrace = text;
  cap->local_observers->backtrace_origin =
      (RpBacktraceOrigin){++backtraces->last_id, cap->thread ? cap->thread->id : 0};
  rp_unlock(cap, &backtraces->lock);
}

static bool is_preferred(RpBacktraceOrigin a, RpBacktraceOrigin b, RpWord thread_id) {
  return (a.thread_id == thread_id) == (b.thread_id == thread_id) ? a.id > b.id
                                                                  : a.thread_id == thread_id;
}

// The thread may have moved since it raised the exception, so every capability is searched.
const char *rp_get_backtrace(RpCap *cap) {
  RpBacktraces *backtraces = &cap->runtime->observers->backtraces;
  const RpCap *recorder = cap;
  rp_lock(cap, &backtraces->lock);
  RP_FOR_EACH_CAPABILITY(other, cap->runtime) {
    if (is_preferred(other->local_observers->backtrace_origin,
                     recorder->local_observers->backtrace_origin, cap->thread->id))
      recorder = other;
  }
  const char *text = recorder->backtrace ?: "";
  // The recorder may free its text at any time.
  if (cap->is_parallel)
    text = rp_get_text(&backtraces->returned_texts,
                       rp_intern_text(cap, &backtraces->returned_texts, text));
  rp_unlock(cap, &backtraces->lock);
  return text;
}

void rp_free_backtraces(RpRuntime *runtime) {
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    free(cap->backtrace);
  }
  rp_free_text_table(&runtime->observers->backtraces.returned_texts);
}
