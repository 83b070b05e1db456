#include "rts/stack/chunk.h"

#include "rts/heap/heap.h"

const RpInfo rp_chunk_info = {.kind = RP_CHUNK, .name = "stack chunk"};

static RpChunk *pop_spare_chunk(RpCap *cap, size_t capacity_words) {
  const RpRuntime *runtime = cap->runtime;
  RpSpareChunks *spares = &cap->spare_chunks;
  RpChunk *first = spares->first;
  if (first && capacity_words == runtime->options.first_chunk_words) {
    spares->first = nullptr;
    return first;
  }
  if (capacity_words != runtime->options.chunk_words)
    return nullptr;
  RpChunk **list = spares->young ? &spares->young : &spares->old;
  RpChunk *chunk = *list;
  if (chunk)
    *list = (RpChunk *)chunk->words[0];
  return chunk;
}

RpChunk *rp_chunk_new(RpCap *cap, size_t capacity_words) {
  RpChunk *chunk = pop_spare_chunk(cap, capacity_words);
  bool remembered = chunk && chunk->remembered;
  if (!chunk) {
    chunk = rp_allocate(cap, RP_WORDS_OF(RpChunk) + capacity_words);
    cap->statistics.chunks_allocated++;
  }
  *chunk = (RpChunk){.info = &rp_chunk_info,
                     .capacity_words = capacity_words,
                     .top = capacity_words,
                     .bottom = capacity_words,
                     .remembered = remembered};
  rp_ensure_remembered(cap, chunk, chunk->remembered);
  return chunk;
}

void rp_release_chunk(RpCap *cap, RpChunk *chunk) {
  RpRuntime *runtime = cap->runtime;
  chunk->top = chunk->bottom;
  if (chunk->capacity_words != runtime->options.chunk_words) {
    if (chunk->capacity_words == runtime->options.first_chunk_words &&
        rp_is_young(cap, (RpWord)chunk))
      cap->spare_chunks.first = chunk;
    return;
  }
  bool is_old = rp_is_old(runtime->heap, (RpWord)chunk);
  RpChunk **list = is_old ? &cap->spare_chunks.old : &cap->spare_chunks.young;
  chunk->words[0] = (RpWord)*list;
  *list = chunk;
}

void rp_clear_spare_chunks(RpCap *cap, bool major) {
  RpSpareChunks *spares = &cap->spare_chunks;
  *spares = (RpSpareChunks){.old = major ? nullptr : spares->old};
}

void rp_link_chunk(RpChunk *chunk, size_t frame_index, RpChunk *older) {
  const RpUnderflowFrame *next = rp_get_underflow_frame(older);
  bool has_control = rp_get_chunk_control_frame(older)->info != &rp_underflow_frame_info;
  *(RpUnderflowFrame *)(chunk->words + frame_index) =
      (RpUnderflowFrame){.control.info = &rp_underflow_frame_info,
                         .older = older,
                         .older_with_control = has_control ? older : next->older_with_control,
                         .depth_words = next->depth_words + older->bottom - older->top};
  chunk->bottom = frame_index + RP_UNDERFLOW_WORDS;
}

void rp_handle_underflow(RpCap *cap) {
  RP_ASSERT(cap->sp == (RpWord *)rp_get_underflow_frame(cap->chunk),
            "only an empty chunk underflows");
  RpChunk *older = ((RpUnderflowFrame *)cap->sp)->older;
  rp_release_chunk(cap, cap->chunk);
  rp_enter_chunk(cap, older);
  cap->statistics.stack_underflows++;
}

static RP_CODE(return_to_older_chunk) {
  cap->sp = sp;
  rp_handle_underflow(cap);
  sp = cap->sp;
  RP_JUMP_SAME_REGISTERS(RP_TOP_CODE);
}

const RpInfo rp_underflow_frame_info = {.code = return_to_older_chunk,
                                        .size_words = RP_UNDERFLOW_WORDS,
                                        .kind = RP_UNDERFLOW_FRAME,
                                        .passes_results = true,
                                        .reps = "wppw",
                                        .name = "underflow"};
