// Charging CPU time and allocation to call stacks.
//
// Note [Call stack samples]
// ~~~~~~~~~~~~~~~~~~~~~~~~~
// A sample is taken when a heap or stack check fails, because the stack can be walked there and the
// running code is known. The walk descends through thaw frames, so it includes the frames of
// resumed continuations. Each sample is weighted by all the time or allocation since its
// capability's previous one. After the walk of a deep stack, samples are skipped in proportion to
// its cost, which bounds the overhead at any depth.
#include <errno.h>

#include "rts/observe/profile/state.h"
#include "rts/stack/chunk.h"

// The least time and allocation between samples, for each frame that the last walk read.
enum { NS_PER_COST = 150, BYTES_PER_COST = 256 };

// Once the tree has this many nodes, a sample is charged to its newest function alone.
enum { MAX_CALL_NODES = 1 << 19 };

// Adds the frames that are older than the top frame of `point`. Returns the cost.
static RpWord summarise_stack(RpCap *cap, RpStackSummary *summary, RpExecutionPoint point) {
  const RpChunk *chunk = cap->chunk;
  const RpWord *frame = cap->sp;
  RpWord cost = 0;
  for (;;) {
    const RpUnderflowFrame *last = rp_get_underflow_frame((RpChunk *)chunk);
    while (chunk == point.chunk && frame <= point.sp && frame < (const RpWord *)last &&
           rp_get_frame_info(frame)->kind != RP_THAW_FRAME)
      frame += rp_get_frame_words(frame);
    cost += rp_summarise_frames(cap, summary, frame, (const RpWord *)last);
    if (last->control.info->kind != RP_UNDERFLOW_FRAME)
      return cost;
    chunk = last->older;
    frame = chunk->words + chunk->top;
  }
}

static uint32_t intern_path(RpCap *cap, const RpStackSummary *summary) {
  bool is_full = cap->profile->calls.numbers.count >= MAX_CALL_NODES;
  uint32_t number = 0;
  for (size_t i = summary->path_length; i-- > 0;)
    if (summary->path[i]->generated)
      number = rp_intern_call(cap, is_full ? 0 : number, rp_intern_frame(cap, summary->path[i]));
  return number ?: rp_intern_call(cap, 0, 0);
}

// Returns the node for the stack at `point`, and sets `*cost`.
static RpCallNode *find_call_node(RpCap *cap, RpExecutionPoint point, RpWord *cost) {
  int saved_errno = errno;
  RpSiteCounter *previous_counter = cap->active_counter;
  rp_set_active_counter(cap, &cap->profile->overhead_counter);
  RpStackSummary summary;
  rp_clear_summary(&summary);
  rp_extend_path(&summary, point.code);
  rp_extend_path(&summary, point.caller);
  *cost = summarise_stack(cap, &summary, point);
  RpCallNode *node = rp_get_call_node(cap->profile, intern_path(cap, &summary));
  rp_set_active_counter(cap, previous_counter);
  errno = saved_errno;
  return node;
}

// `now` is the amount of `resource` that `cap` has used.
static void charge_sample(RpCap *cap, RpExecutionPoint point, RpResource resource, RpWord now,
                          RpWord delay_per_cost) {
  RpMeter *meter = &rp_get_local_profile(cap)->meters[resource];
  if (now <= meter->next_sample)
    return;
  RpWord cost;
  rp_lock_profile(cap);
  find_call_node(cap, point, &cost)->amounts[resource] += now - meter->last_sample;
  rp_unlock_profile(cap);
  meter->last_sample = now;
  meter->next_sample = now + cost * delay_per_cost;
}

void rp_record_allocation_sample(RpCap *cap, RpExecutionPoint allocator) {
  charge_sample(cap, allocator, RP_RESOURCE_BYTES, rp_get_allocated_bytes(cap), BYTES_PER_COST);
}

void rp_record_time_sample_if_due(RpCap *cap, RpExecutionPoint point) {
  RpCapabilityClock *clock = &rp_get_local_profile(cap)->clock;
  if (__atomic_exchange_n(&clock->is_sample_due, false, __ATOMIC_RELAXED))
    charge_sample(cap, point, RP_RESOURCE_NS, RP_LOAD_RELAXED(clock->mutator_ns), NS_PER_COST);
}
