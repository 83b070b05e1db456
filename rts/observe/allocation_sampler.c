#include "rts/observe/allocation_sampler.h"

#include "rts/base/random.h"
#include "rts/gc/trace.h"
#include "rts/observe/observe.h"
#include "rts/observe/profile/stack_summary.h"
#include "rts/thread/thread.h"

// The mean interval is a fraction of all allocation so far, so that short runs have samples too.
enum { INTERVAL_DIVISOR = 256, MIN_INTERVAL_BYTES = 4 << 10, MAX_INTERVAL_BYTES = 512 << 10 };

// Stepping starts this far before the target. A larger allocation may pass the target unobserved.
enum { STEPPING_BYTES = 256 };

enum { BOX_BYTES = 2 * sizeof(RpWord) };

static RpAllocationSampler *get_sampler(const RpCap *cap) {
  return &cap->local_observers->allocation_sampler;
}

static void choose_target(RpCap *cap, RpAllocationSampler *sampler) {
  RpWord mean_bytes =
      rp_min(rp_max(cap->statistics.allocated_bytes / INTERVAL_DIVISOR, MIN_INTERVAL_BYTES),
             MAX_INTERVAL_BYTES);
  sampler->last_sample_clock = rp_get_allocation_clock(cap);
  cap->sample_clock =
      sampler->last_sample_clock + rp_generate_random(&sampler->random_state) % (2 * mean_bytes);
  sampler->target_clock = cap->sample_clock + STEPPING_BYTES;
  sampler->step_hp = nullptr;
  sampler->large_object = nullptr;
}

void rp_start_allocation_sampler(RpCap *cap) {
  get_sampler(cap)->random_state = cap->index;
  choose_target(cap, get_sampler(cap));
}

void rp_stop_allocation_sampler(RpCap *cap) {
  cap->sample_clock = 0;
  rp_vector_free(&get_sampler(cap)->objects);
}

// Returns the end of the newest few frames of the current chunk.
static const RpWord *skip_newest_frames(const RpCap *cap) {
  enum { FRAME_COUNT = 4 };
  const RpWord *frame = cap->sp;
  for (int i = 0; i < FRAME_COUNT && !rp_is_chunk_terminator(rp_get_frame_info(frame)->kind); i++)
    frame += rp_get_frame_words(frame);
  return frame;
}

RpExecutionPoint rp_get_execution_point(const RpCap *cap, const RpInfo *code) {
  const RpWord *frame = cap->sp;
  while (rp_get_frame_info(frame)->kind == RP_UPDATE_FRAME)
    frame += rp_get_frame_words(frame);
  return (RpExecutionPoint){code, rp_get_return_target(frame), cap->chunk, frame};
}

// What the current step has allocated.
typedef struct StepObjects {
  RpRange range;
  const void *target;    // the object to sample, or NULL
  const RpInfo *closure; // the info table of any closure, which names its allocator, or NULL
} StepObjects;

// NOLINTNEXTLINE(readability-non-const-parameter): the type is RpVisitor's
static void select_new_object(void *context, RpWord *slot) {
  StepObjects *objects = context;
  if (RP_TAG(*slot) && rp_range_contains(objects->range, *slot))
    objects->target = rp_untag(*slot);
}

// A thunk that has been entered has lost its size, and some other objects can shrink, so the search
// cannot pass them. A new object that the newest frames point at then stands for the target.
static StepObjects find_step_objects(const RpCap *cap, const RpAllocationSampler *sampler) {
  RpWord target = sampler->target_clock - cap->statistics.allocated_bytes;
  StepObjects objects = {.range = rp_make_range(sampler->step_hp, cap->hp)};
  for (const RpWord *object = sampler->step_hp; object < cap->hp;) {
    const RpInfo *info = rp_get_header((RpWord)object);
    const RpWord *next = object + rp_get_object_words(object);
    if (!objects.target && (RpWord)next > target)
      objects.target = object;
    if (info->generated && info->kind != RP_CONSTRUCTOR)
      objects.closure = info;
    if (info->kind > RP_THUNK && info->kind != RP_SELECTOR)
      break;
    object = next;
  }
  if (!objects.target)
    rp_visit_frames((RpVisitor){.visit_slot = select_new_object, .context = &objects}, cap->sp,
                    skip_newest_frames(cap));
  return objects;
}

// Returns 0 for an object that the heap profile attributes by its info table or its frames.
static RpWord tag_tracked_object(const void *object) {
  const RpInfo *info = rp_get_header((RpWord)object);
  switch (info->kind) {
  case RP_CONSTRUCTOR:
    return (RpWord)object + rp_get_constructor_tag(info->constructor_index);
  case RP_MUT_VAR:
  case RP_MVAR:
  case RP_TVAR:
  case RP_PARTIAL:
  case RP_BYTE_ARRAY:
  case RP_ARRAY:
  case RP_SMALL_ARRAY:
    return rp_tag_other(object);
  default:
    return 0;
  }
}

static void track_object(RpCap *cap, RpAllocationSampler *sampler, const void *object,
                         RpExecutionPoint point) {
  RpWord pointer = object ? tag_tracked_object(object) : 0;
  const RpInfo *allocator = point.code->generated ? point.code : point.caller;
  if (pointer && allocator->generated)
    *(RpSampledObject *)rp_vector_extend(cap, &sampler->objects, RP_WORDS_OF(RpSampledObject)) =
        (RpSampledObject){pointer, allocator,
                          rp_get_allocation_clock(cap) - sampler->last_sample_clock};
}

bool rp_advance_allocation_sampler(RpCap *cap, RpExecutionPoint point,
                                   RpExecutionPoint *allocator) {
  RpAllocationSampler *sampler = get_sampler(cap);
  RpWord clock = rp_get_allocation_clock(cap);
  if (clock <= cap->sample_clock)
    return false;
  if (clock <= sampler->target_clock) {
    sampler->step = point;
    sampler->step_hp = cap->hp;
    return false;
  }
  *allocator = point;
  StepObjects objects = {};
  if (sampler->step_hp)
    *allocator = sampler->step;
  // Another capability may be overwriting a shared thunk: Note [Private thunks].
  if (sampler->step_hp &&
      (!cap->is_parallel || (RpWord)sampler->step_hp >= cap->private_thunks.start)) {
    objects = find_step_objects(cap, sampler);
    if (objects.closure)
      allocator->code = objects.closure;
    else if (allocator->code->builds_no_objects && objects.range.size_bytes > BOX_BYTES)
      allocator->code = allocator->caller;
  }
  track_object(cap, sampler, sampler->large_object ?: objects.target, *allocator);
  choose_target(cap, sampler);
  return true;
}

// A large object does not advance `hp`, so the heap limit cannot detect it.
void rp_sample_large_allocation(RpCap *cap, void *object, size_t size_words) {
  RpAllocationSampler *sampler = get_sampler(cap);
  RpWord clock = rp_get_allocation_clock(cap);
  if (clock <= cap->sample_clock)
    return;
  if (clock > sampler->target_clock && clock - size_words * sizeof(RpWord) <= sampler->target_clock)
    sampler->large_object = object;
  rp_request_safepoint(cap, RP_REQUEST_SAMPLE);
}

static void sweep_sampler(RpCollector *collector, RpAllocationSampler *sampler) {
  sampler->step_hp = nullptr;
  sampler->large_object = nullptr;
  if (collector->major)
    sampler->old_object_count = 0;
  size_t kept_count = sampler->old_object_count;
  for (size_t i = kept_count; i < rp_count_sampled_objects(sampler); i++) {
    RpSampledObject object = *rp_get_sampled_object(sampler, i);
    if (!rp_has_survived(collector, &object.pointer) ||
        !rp_range_contains(collector->heap->objects, object.pointer))
      continue;
    if (sampler->old_object_count == kept_count && !rp_is_young(collector->cap, object.pointer))
      sampler->old_object_count++;
    *rp_get_sampled_object(sampler, kept_count++) = object;
  }
  sampler->objects.count = kept_count * RP_WORDS_OF(RpSampledObject);
}

void rp_sweep_sampled_objects(RpCollector *collector) {
  RP_FOR_EACH_CAPABILITY(owner, collector->cap->runtime) {
    sweep_sampler(collector, get_sampler(owner));
  }
}

void rp_visit_sampled_objects(RpCap *cap, RpVisitor visitor) {
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    const RpAllocationSampler *sampler = get_sampler(owner);
    for (size_t i = 0; i < rp_count_sampled_objects(sampler); i++)
      visitor.visit_slot(visitor.context, &rp_get_sampled_object(sampler, i)->pointer);
  }
}
