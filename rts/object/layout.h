// The size and the pointers of each kind of object and frame. No function here follows a pointer,
// so all are safe while objects are being moved. They are inline, so that a constant visitor is
// specialised.
#pragma once

#include "reprise/object/continuation.h"

typedef struct RpVisitor {
  // A slot holds a pointer to a heap object or a static one, or 0.
  void (*visit_slot)(void *context, RpWord *slot);
  // Called for a thaw frame instead of visiting its `chunk` slot. If NULL, `visit_slot` is called
  // for that slot.
  void (*visit_thaw_frame)(void *context, RpThawFrame *frame);
  // Called with the info table of code that may still run. May be NULL.
  void (*visit_code)(void *context, const RpInfo *info);
  void *context;
} RpVisitor;

RP_INLINE bool rp_has_fixed_layout(const RpInfo *info) {
  return info->kind <= RP_SELECTOR;
}

// Does not read the header of `object`, which a parallel collection may overwrite at any time.
RP_INLINE size_t rp_get_object_words_with_info(const void *object, const RpInfo *info) {
  if (RP_LIKELY(rp_has_fixed_layout(info)))
    return info->size_words;
  switch (info->kind) {
  case RP_PARTIAL:
    return RP_WORDS_OF(RpPartial) + ((const RpPartial *)object)->count;
  case RP_BYTE_ARRAY:
    return RP_WORDS_OF(RpByteArray) +
           rp_round_up_to_words(((const RpByteArray *)object)->size_bytes);
  case RP_CONTINUATION: {
    const RpContinuation *continuation = object;
    return rp_count_continuation_words(rp_count_live_frame_words(continuation),
                                       continuation->flags);
  }
  case RP_CHUNK:
    return RP_WORDS_OF(RpChunk) + ((const RpChunk *)object)->capacity_words;
  default:
    return rp_count_array_words(((const RpArray *)object)->count);
  }
}

RP_INLINE size_t rp_get_object_words(const void *object) {
  return rp_get_object_words_with_info(object, *(const RpInfo *const *)object);
}

// Returns NULL for the kinds that are remembered by slot: Note [Remembered sets].
RP_INLINE bool *rp_get_remembered_flag(void *object) {
  switch (rp_get_header((RpWord)object)->kind) {
  case RP_CHUNK:
    return &((RpChunk *)object)->remembered;
  case RP_CONTINUATION:
    return &((RpContinuation *)object)->remembered;
  case RP_ARRAY:
  case RP_SMALL_ARRAY:
    return &((RpArray *)object)->remembered;
  default:
    return nullptr;
  }
}

RP_INLINE void rp_visit_slots(RpVisitor visitor, RpWord *slots, size_t count) {
  for (size_t i = 0; i < count; i++)
    visitor.visit_slot(visitor.context, &slots[i]);
}

RP_INLINE void rp_visit_values(RpVisitor visitor, RpWord *values, const char *reps, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (rp_rep_is_pointer(reps[i]))
      visitor.visit_slot(visitor.context, &values[i]);
}

RP_INLINE void rp_visit_code(RpVisitor visitor, const RpInfo *info) {
  if (visitor.visit_code && info)
    visitor.visit_code(visitor.context, info);
}

RP_INLINE void rp_visit_frames(RpVisitor visitor, RpWord *frame, const RpWord *end) {
  for (; frame < end; frame += rp_get_frame_words(frame)) {
    const RpInfo *info = rp_get_frame_info(frame);
    if (RP_UNLIKELY(info->kind == RP_VALUES_FRAME)) {
      RpValuesFrame *values = (RpValuesFrame *)frame;
      rp_visit_values(visitor, values->values, values->reps, values->count);
      rp_visit_code(visitor, values->target);
    } else if (RP_UNLIKELY(info->kind == RP_THAW_FRAME) && visitor.visit_thaw_frame) {
      visitor.visit_thaw_frame(visitor.context, (RpThawFrame *)frame);
    } else {
      rp_visit_values(visitor, frame + 1, info->reps, info->size_words - 1U);
      rp_visit_code(visitor, info);
    }
  }
}

RP_INLINE void rp_visit_object(RpVisitor visitor, void *object) {
  const RpInfo *info = *(const RpInfo **)object;
  if (RP_LIKELY(rp_has_fixed_layout(info))) {
    rp_visit_slots(visitor, (RpWord *)object + 1, info->pointer_count);
    rp_visit_code(visitor, info);
  } else if (info->kind == RP_PARTIAL) {
    RpPartial *partial = object;
    visitor.visit_slot(visitor.context, &partial->function);
    rp_visit_values(visitor, partial->arguments, partial->reps, partial->count);
  } else if (info->kind == RP_CONTINUATION) {
    RpContinuation *continuation = object;
    rp_visit_frames(visitor, continuation->frames,
                    continuation->frames + rp_count_live_frame_words(continuation));
  } else if (info->kind == RP_CHUNK) {
    RpChunk *chunk = object;
    rp_visit_frames(visitor, chunk->words + chunk->top, chunk->words + chunk->bottom);
  } else if (info->kind != RP_BYTE_ARRAY) {
    RpArray *array = object;
    rp_visit_slots(visitor, array->elements, array->count);
  }
}
