// Allocating, switching and recycling stack chunks: Note [The stack] in reprise/object/frame.h.
#pragma once

#include "reprise/heap/allocate.h"
#include "reprise/stack/stack.h"

enum { RP_UNDERFLOW_WORDS = RP_WORDS_OF(RpUnderflowFrame) };

extern const RpInfo rp_chunk_info, rp_underflow_frame_info;

// Returns an empty chunk.
RpChunk *rp_chunk_new(RpCap *cap, size_t capacity_words);
// Makes the unreferenced `chunk` available for reuse.
void rp_release_chunk(RpCap *cap, RpChunk *chunk);
void rp_clear_spare_chunks(RpCap *cap, bool major);

// Writes an underflow frame at chunk->words[frame_index], which links `chunk` to `older`.
void rp_link_chunk(RpChunk *chunk, size_t frame_index, RpChunk *older);

RP_INLINE RpWord *rp_get_chunk_top(RpChunk *chunk) {
  return chunk->words + chunk->top;
}

// Saves cap->sp and cap->control in the current chunk, and returns the chunk.
RP_INLINE RpChunk *rp_leave_chunk(RpCap *cap) {
  RpChunk *chunk = cap->chunk;
  RP_ASSERT(chunk->words <= cap->sp && cap->sp < chunk->words + chunk->bottom,
            "cap->sp is in the current chunk");
  chunk->top = rp_get_word_offset(chunk->words, cap->sp);
  chunk->link = rp_make_link_to_newest(cap, cap->sp);
  return chunk;
}

// `requests` is read after the store, so that a request from a signal handler is not overwritten.
RP_INLINE void rp_reset_stack_limit(RpCap *cap) {
  __atomic_store_n(&cap->sp_limit, (RpWord)cap->chunk->words, __ATOMIC_RELAXED);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (RP_UNLIKELY(__atomic_load_n(&cap->requests, __ATOMIC_RELAXED)))
    __atomic_store_n(&cap->sp_limit, UINTPTR_MAX, __ATOMIC_RELAXED);
}

// Makes `chunk` current, restoring cap->sp and cap->control from its `top` and `link`.
RP_INLINE void rp_enter_chunk(RpCap *cap, RpChunk *chunk) {
  RP_ASSERT(rp_is_chunk_terminator(
                rp_get_frame_info(chunk->words + chunk->bottom - RP_UNDERFLOW_WORDS)->kind),
            "a chunk of a stack ends with an underflow or stop frame");
  cap->chunk = chunk;
  cap->sp = rp_get_chunk_top(chunk);
  rp_set_newest_control_frame(cap, cap->sp, chunk->link);
  rp_reset_stack_limit(cap);
  // A minor collection does not scan an old chunk unless it is remembered.
  rp_ensure_remembered(cap, chunk, chunk->remembered);
}

// Returns the underflow or stop frame of `chunk`, which must be part of a stack.
RP_INLINE RpUnderflowFrame *rp_get_underflow_frame(RpChunk *chunk) {
  return (RpUnderflowFrame *)(chunk->words + chunk->bottom) - 1;
}

RP_INLINE RpControlFrame *rp_get_chunk_control_frame(RpChunk *chunk) {
  return rp_get_link_target(rp_get_chunk_top(chunk), chunk->link);
}

// Switches to the next older chunk. The underflow frame must be on top.
void rp_handle_underflow(RpCap *cap);
