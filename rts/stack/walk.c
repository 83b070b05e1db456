#include "rts/stack/walk.h"

#include "rts/stack/chunk.h"

RpWalk rp_walk_frames(RpCap *cap, const RpWord *from, const RpWord *to) {
  return (RpWalk){.cap = cap, .next = from, .end = to};
}

RpWalk rp_walk_stack(RpCap *cap) {
  return rp_walk_frames(cap, cap->sp, cap->chunk->words + cap->chunk->bottom);
}

static void descend(RpWalk *walk, const RpChunk *chunk, size_t from, size_t to) {
  if (walk->next != walk->end) {
    rp_vector_push(walk->cap, &walk->suspended, (RpWord)walk->next);
    rp_vector_push(walk->cap, &walk->suspended, (RpWord)walk->end);
    rp_vector_push(walk->cap, &walk->suspended, (RpWord)walk->chunk);
  }
  walk->chunk = chunk;
  walk->next = chunk->words + from;
  walk->end = chunk->words + to;
}

const RpWord *rp_walk_next(RpWalk *walk) {
  for (;;) {
    if (walk->next == walk->end) {
      if (!walk->suspended.count)
        return nullptr;
      walk->chunk = (const RpChunk *)rp_vector_pop(&walk->suspended);
      walk->end = (const RpWord *)rp_vector_pop(&walk->suspended);
      walk->next = (const RpWord *)rp_vector_pop(&walk->suspended);
    }
    const RpWord *frame = walk->next;
    walk->next += rp_get_frame_words(frame);
    if (rp_get_frame_info(frame)->kind == RP_THAW_FRAME) {
      const RpThawFrame *thaw = (const RpThawFrame *)frame;
      descend(walk, thaw->chunk, thaw->from, thaw->to);
    } else if (rp_get_frame_info(frame)->kind == RP_UNDERFLOW_FRAME) {
      const RpChunk *older = ((const RpUnderflowFrame *)frame)->older;
      descend(walk, older, older->top, older->bottom);
    } else {
      return frame;
    }
  }
}

void rp_walk_end(RpWalk *walk) {
  rp_vector_free(&walk->suspended);
}
