// Sampling the frames that captures, resumes and thaws copy.
//
// Note [Stack sampling]
// ~~~~~~~~~~~~~~~~~~~~~
// Counting an event takes a few instructions, but walking its frames takes longer than copying
// them, and a capture of any depth may copy almost none. So stack walks are sampled. Each event
// subtracts its *weight*, `words + 1`, from `sample_countdown`; the event that makes it negative is
// sampled, and represents all events since the previous sample. The next countdown is random, to
// avoid aliasing with a loop. Its mean is proportional to the cost of this sample, but it is always
// less than the counter's total weight.
//
// The countdown is 0 until the sampling cost exceeds both thresholds below, so a short run is
// measured exactly.
#include "rts/base/random.h"
#include "rts/base/sizes.h"
#include "rts/control/thaw.h"
#include "rts/observe/profile/state.h"

enum {
  BASE_SAMPLE_COST = 300,
  EXACT_COST_THRESHOLD = 4 * 1000 * 1000,
  // So that a site that first captures late is also measured.
  EXACT_COST_THRESHOLD_PER_COUNTER = 40 * 1000,
  WEIGHT_PER_COST = 32,
};

enum { DEPTH_PRECISION_BITS = 5 };

typedef struct StackSample {
  RpCap *cap;
  RpSiteCounter *counter;
  RpSiteCounter *previous_counter;
  double weight; // the number of events that this sample represents
  RpWord cost;   // in frames read
} StackSample;

static StackSample begin_sample(RpCap *cap, RpSiteCounter *counter, size_t words) {
  RpSiteCounter *previous_counter = cap->active_counter;
  rp_set_active_counter(cap, &cap->profile->overhead_counter);
  double new_weight = (double)(rp_get_total_weight(counter) - counter->weight_at_last_sample);
  counter->weight_at_last_sample = rp_get_total_weight(counter);
  return (StackSample){cap, counter, previous_counter, new_weight / (double)(words + 1),
                       BASE_SAMPLE_COST};
}

static void end_sample(const StackSample *sample) {
  RpProfile *profile = sample->cap->profile;
  RpSiteCounter *counter = sample->counter;
  profile->sampling_cost += sample->cost;
  counter->sampling_cost += sample->cost;
  RpWord total_weight = rp_get_total_weight(counter);
  RpWord countdown = 0;
  if (profile->sampling_cost > EXACT_COST_THRESHOLD &&
      counter->sampling_cost > EXACT_COST_THRESHOLD_PER_COUNTER)
    countdown = rp_generate_random(&profile->random_state) %
                rp_min(2 * sample->cost * WEIGHT_PER_COST, rp_min(total_weight, INT32_MAX));
  counter->site->sampled |= sample->weight > 1;

  counter->earlier_events = rp_get_event_count(counter);
  counter->sample_countdown = (RpInt)countdown * RP_COUNTDOWN_UNIT;
  counter->weight_limit = total_weight + countdown;
  rp_set_active_counter(sample->cap, sample->previous_counter);
}

static RpCell make_cell(const StackSample *sample, RpCellKind kind, uint32_t key) {
  const RpSiteCounter *counter = sample->counter;
  return (RpCell){.kind = kind,
                  .phase = rp_get_counter_phase(counter),
                  .site = counter->site->number,
                  .key = key};
}

static RpCell *add_to_cell(const StackSample *sample, RpCellKind kind, uint32_t key,
                           size_t amount) {
  RpCell prototype = make_cell(sample, kind, key);
  RpCell *cell = rp_get_cell(sample->cap->profile, rp_intern_cell(sample->cap, prototype));
  cell->weight += sample->weight * (double)amount;
  return cell;
}

static void add_copied_frames(StackSample *sample, const RpWord *frame, const RpWord *end) {
  while (frame < end) {
    const RpWord *first = frame;
    size_t count = 0;
    frame = rp_skip_identical_frames(first, end, &count);
    add_to_cell(sample, RP_CELL_FRAME, rp_intern_frame(sample->cap, rp_get_return_target(first)),
                (size_t)(frame - first));
    sample->cost += count + RP_DISTINCT_FRAME_COST;
  }
}

// Charges `words` to the stack of the frames from `start` to `end`, and fills in `summary`.
static void add_stack(StackSample *sample, RpStackSummary *summary, const RpWord *start,
                      const RpWord *end, size_t words) {
  RpCap *cap = sample->cap;
  rp_clear_summary(summary);
  sample->cost += rp_summarise_frames(cap, summary, start, end);
  // The root cell, for the site alone, has the key 0.
  RpCell prototype = make_cell(sample, RP_CELL_STACK, 0);
  uint32_t number = rp_intern_cell(cap, prototype);
  for (size_t i = 0; i < summary->path_length; i++) {
    prototype.parent = number;
    prototype.key = rp_intern_frame(cap, summary->path[i]);
    number = rp_intern_cell(cap, prototype);
  }
  rp_get_cell(cap->profile, number)->weight += sample->weight * (double)words;
  sample->cost += summary->path_length * RP_DISTINCT_FRAME_COST;
}

static unsigned get_bit_width(size_t number) {
  return number ? 64 - __builtin_clzll(number) : 0;
}

static void add_size_and_depth(const StackSample *sample, const RpStackSummary *summary) {
  add_to_cell(sample, RP_CELL_SIZE, get_bit_width(summary->words), 1);
  // Depths that agree in their leading bits share a cell.
  unsigned shift = get_bit_width(summary->frames >> DEPTH_PRECISION_BITS);
  RpCell *cell = add_to_cell(sample, RP_CELL_DEPTH,
                             (shift << DEPTH_PRECISION_BITS) + (summary->frames >> shift), 1);
  cell->largest = rp_max(cell->largest, summary->frames);
}

RP_SLOW_PATH void rp_sample_continuation(RpCap *cap, const void *continuation, size_t words) {
  StackSample sample = begin_sample(cap, cap->active_counter, words);
  const RpWord *start = ((const RpContinuation *)continuation)->frames;
  const RpWord *end = start + ((const RpContinuation *)continuation)->size_words;
  add_copied_frames(&sample, start, end);
  const RpVector *chunks = &rp_get_local_profile(cap)->copied_chunks;
  for (size_t i = 0; i < chunks->count; i++) {
    RpChunk *chunk = (RpChunk *)chunks->items[i];
    add_copied_frames(&sample, rp_get_chunk_top(chunk), chunk->words + chunk->bottom);
  }
  RpStackSummary summary;
  add_stack(&sample, &summary, start, end, words);
  if (rp_get_counter_phase(sample.counter) == RP_PHASE_CAPTURE)
    add_size_and_depth(&sample, &summary);
  end_sample(&sample);
}

RP_SLOW_PATH void rp_sample_thaw(RpCap *cap, const RpThawFrame *thaw, size_t words) {
  StackSample sample = begin_sample(cap, rp_get_thaw_counter(thaw), words);
  RpFrames frozen = rp_get_frozen_frames(thaw);
  add_copied_frames(&sample, frozen.start, frozen.start + words);
  RpStackSummary summary;
  add_stack(&sample, &summary, frozen.start, frozen.end, words);
  end_sample(&sample);
}
