#include "rts/gc/verify.h"

#ifdef RP_DEBUG

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rts/gc/gc.h"
#include "rts/heap/heap.h"

enum { POISON_BYTE = 0xa8 };

typedef struct Verifier {
  RpCap *cap;
  RpHeap *heap;
  RpAddressMap visited;
  RpAddressMap remembered; // slots and objects
  RpVector pending;
  void *parent; // the object whose slots are being checked, or NULL for the roots
} Verifier;

static void verify_invariant(const Verifier *verifier, bool condition, const char *invariant) {
  if (condition)
    return;
  const char *parent = verifier->parent ? rp_get_info((RpWord)verifier->parent)->name : "the roots";
  fprintf(stderr, "reprise: heap check failed: %s (in %s at %p)\n", invariant, parent,
          verifier->parent);
  abort();
}

static bool is_in_space(const RpSpace *space, RpWord pointer) {
  return rp_range_contains(rp_make_range(space->start, space->top), pointer);
}

static RpRunState get_run_state(const RpHeap *heap, RpWord pointer) {
  return rp_range_contains(heap->large.range, pointer) ? rp_get_run(&heap->large, pointer)->state
                                                       : RP_RUN_FREE;
}

static bool is_young(const RpRuntime *runtime, RpWord pointer) {
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    const RpLocalHeap *local = owner->local_heap;
    if (is_in_space(&local->nursery, pointer) || is_in_space(&local->survivors, pointer))
      return true;
  }
  return get_run_state(runtime->heap, pointer) == RP_RUN_YOUNG;
}

static bool is_old(const RpHeap *heap, RpWord pointer) {
  return is_in_space(&heap->old, pointer) || get_run_state(heap, pointer) == RP_RUN_OLD;
}

static void verify_tag(const Verifier *verifier, RpWord pointer) {
  const RpInfo *info = rp_get_info(pointer);
  verify_invariant(verifier, info->kind <= RP_CAF, "an object's info table has an object kind");
  RpWord tag = RP_TAG(pointer);
  bool is_valid = tag == 0 || tag == RP_TAG_OTHER;
  if (info->kind == RP_CONSTRUCTOR)
    is_valid = tag == rp_get_constructor_tag(info->constructor_index);
  else if (info->kind == RP_FUNCTION || info->kind == RP_CONTINUATION)
    is_valid = tag == rp_get_function_tag(info->arity);
  else if (info->code)
    is_valid = tag == 0;
  verify_invariant(verifier, is_valid, "a pointer's tag matches its object");
}

static void verify_remembered(const Verifier *verifier, const RpWord *slot) {
  RpWord parent = (RpWord)verifier->parent;
  verify_invariant(verifier,
                   rp_map_find(&verifier->remembered, (RpWord)slot) ||
                       rp_map_find(&verifier->remembered, parent),
                   "a pointer from old to young is remembered");
  RpKind kind = rp_get_info(parent)->kind;
  if (kind == RP_ARRAY || kind == RP_SMALL_ARRAY) {
    RpArray *array = verifier->parent;
    verify_invariant(verifier,
                     rp_get_array_cards(array)[(size_t)(slot - array->elements) / RP_CARD_ELEMENTS],
                     "the card of a pointer from old to young is marked");
  }
}

static void verify_slot(void *context, RpWord *slot) {
  Verifier *verifier = context;
  RpHeap *heap = verifier->heap;
  RpWord pointer = *slot;
  if (!pointer)
    return;
  bool in_heap = rp_range_contains(heap->objects, pointer);
  bool is_young_pointer = in_heap && is_young(verifier->cap->runtime, pointer);
  verify_invariant(verifier, !in_heap || is_young_pointer || is_old(heap, pointer),
                   "a heap pointer points into allocated space");
  verify_tag(verifier, pointer);
  if (is_young_pointer && is_old(heap, (RpWord)verifier->parent))
    verify_remembered(verifier, slot);
  RpWord object = (RpWord)rp_untag(pointer);
  if (in_heap && !rp_map_find(&verifier->visited, object)) {
    rp_map_insert(verifier->cap, &verifier->visited, object, 0);
    rp_vector_push(verifier->cap, &verifier->pending, object);
  }
}

static bool restores_mask(const RpWord *frame) {
  RpKind kind = rp_get_frame_info(frame)->kind;
  return kind == RP_MASK_FRAME ||
         (kind == RP_THAW_FRAME && ((const RpThawFrame *)frame)->last_mask != RP_NO_MASK_FRAME);
}

static void verify_thaw_frame(void *context, RpThawFrame *frame) {
  verify_slot(context, (RpWord *)&frame->chunk);
  verify_invariant(context,
                   frame->chunk->top <= frame->from && frame->from < frame->to &&
                       frame->to <= frame->chunk->bottom,
                   "a thaw frame's range is within its chunk's live frames");
  verify_invariant(context, frame->first_control >= frame->from,
                   "a thaw frame's first_control is at least from");
  verify_invariant(context,
                   frame->last_mask == RP_NO_MASK_FRAME ||
                       (frame->last_mask >= frame->first_control && frame->last_mask < frame->to &&
                        restores_mask(frame->chunk->words + frame->last_mask)),
                   "a thaw frame's last_mask is a mask frame in its range");
}

// Walks every frame, and checks the links against the frames found. `link` is the link from `frame`
// to the first control frame, or NULL if it is unknown.
static void verify_frames(const Verifier *verifier, RpWord *frame, const RpWord *end,
                          const RpLink *link) {
  const RpWord *linked_from = frame;
  size_t update_count = 0;
  for (; frame < end; frame += rp_get_frame_words(frame)) {
    RpKind kind = rp_get_frame_info(frame)->kind;
    verify_invariant(verifier, kind >= RP_FRAME && kind <= RP_STOP_FRAME,
                     "a frame's info table has a frame kind");
    if (kind == RP_UPDATE_FRAME) {
      update_count++;
      verify_invariant(verifier, ((RpUpdateFrame *)frame)->thunk->info->kind == RP_BLACKHOLE,
                       "an update frame points at a blackhole");
    }
    if (kind == RP_PROMPT_FRAME && rp_get_frame_words(frame) == RP_WORDS_OF(RpCountedPromptFrame))
      verify_invariant(verifier, ((RpCountedPromptFrame *)frame)->count > 0,
                       "a counted prompt's count is at least 1");
    if (kind < RP_PROMPT_FRAME)
      continue;
    verify_invariant(verifier, !link || (RpWord *)rp_get_link_target(linked_from, *link) == frame,
                     "a link leads to the next control frame");
    verify_invariant(verifier, !link || rp_get_link_update_count(*link) == update_count,
                     "a link counts the update frames");
    link = &((RpControlFrame *)frame)->link;
    linked_from = frame;
    update_count = 0;
  }
  verify_invariant(verifier, frame == end, "the last frame ends at the end of its range");
}

static void verify_chunk(const Verifier *verifier, RpChunk *chunk) {
  verify_invariant(verifier, chunk->top <= chunk->bottom && chunk->bottom <= chunk->capacity_words,
                   "a chunk has top <= bottom <= capacity_words");
  RpWord *top = chunk->words + chunk->top;
  const RpWord *bottom = chunk->words + chunk->bottom;
  const RpWord *last = top;
  verify_frames(verifier, top, bottom, nullptr);
  for (const RpWord *frame = top; frame < bottom; frame += rp_get_frame_words(frame))
    last = frame;
  // A frozen chunk has no underflow frame, and no link of its own.
  if (last < bottom && rp_is_chunk_terminator(rp_get_frame_info(last)->kind))
    verify_frames(verifier, top, bottom, &chunk->link);
}

static void verify_continuation(const Verifier *verifier, RpContinuation *continuation) {
  RpWord *end = continuation->frames + rp_count_live_frame_words(continuation);
  verify_frames(verifier, continuation->frames, end, nullptr);
  verify_invariant(verifier, !(continuation->flags & RP_REINSTATES_RESET) || rp_is_immediate(*end),
                   "a continuation that reinstates a reset has its operand");
}

static void add_remembered_addresses(Verifier *verifier, const RpVector *addresses) {
  for (size_t i = 0; i < addresses->count; i++)
    if (!rp_map_find(&verifier->remembered, addresses->items[i]))
      rp_map_insert(verifier->cap, &verifier->remembered, addresses->items[i], 0);
}

void rp_verify_heap(RpCap *cap) {
  if (!cap->runtime->options.verify_heap)
    return;
  RpHeap *heap = cap->heap;
  Verifier verifier = {.cap = cap, .heap = heap};
  RpVisitor visitor = {
      .visit_slot = verify_slot, .visit_thaw_frame = verify_thaw_frame, .context = &verifier};
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    add_remembered_addresses(&verifier, &owner->local_heap->remembered_slots);
    add_remembered_addresses(&verifier, &owner->local_heap->remembered_objects);
  }
  rp_visit_roots(cap, visitor);
  cap->runtime->collector_client->visit_weak_roots(cap, visitor);
  for (size_t i = 0; i < heap->statics.cafs.capacity; i++)
    verify_slot(&verifier, &heap->statics.cafs.entries[i].value);
  while (verifier.pending.count) {
    verifier.parent = (void *)rp_vector_pop(&verifier.pending);
    RpKind kind = rp_get_info((RpWord)verifier.parent)->kind;
    if (kind == RP_CHUNK)
      verify_chunk(&verifier, verifier.parent);
    else if (kind == RP_CONTINUATION)
      verify_continuation(&verifier, verifier.parent);
    rp_visit_object(visitor, verifier.parent);
  }
  rp_map_free(&verifier.visited);
  rp_map_free(&verifier.remembered);
  rp_vector_free(&verifier.pending);
}

static void poison_space(const RpSpace *space) {
  memset(space->start, POISON_BYTE, rp_get_space_used_bytes(space));
}

void rp_poison_from_space(RpCap *cap) {
  if (!cap->runtime->options.verify_heap)
    return;
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    poison_space(&owner->local_heap->nursery);
    poison_space(&owner->local_heap->next_survivors);
  }
}

#endif
