// Stack chunks and frames.
//
// Note [The stack]
// ~~~~~~~~~~~~~~~~
// A stack is a list of chunks, each a heap object. It grows towards lower addresses.
//
//               current chunk                           older chunk
//   sp ───────► │ frame     │                  ┌─► top  │ frame     │
//               │ update    │                  │        │ catch     │─┐
//   control ──► │ prompt    │─┐ link           │        │ frame     │ │
//               │ frame     │ │                │        │ stop      │◄┘
//               │ underflow │◄┘ ── older ──────┘
//
// *Control frames* are the frames that searches look for. Each is linked to the next control frame
// in its chunk, so a search never reads an ordinary frame. Update frames are too frequent to link,
// but they are barriers to a capture, so each link counts the update frames that it spans.
//
// Links are relative offsets, and no other part of a frame depends on its address. A sequence of
// frames can therefore be moved or copied, and only its last link has to be adjusted.
#pragma once

#include "reprise/base/copy.h"
#include "reprise/object/object.h"

// This many words are free above a frame when it is returned to, and after a control primop. Code
// that needs no more stack than this makes no stack check.
enum { RP_HEADROOM_WORDS = 12 };

// The values match the results of GHC's getMaskingState#.
typedef enum RpMask { RP_UNMASKED = 0, RP_MASKED_UNINTERRUPTIBLE = 1, RP_MASKED = 3 } RpMask;

// The offset in bytes to the next control frame, plus RP_ONE_UPDATE for each update frame in
// between. Addresses leave the top 16 bits free, so a link from address 0 is an address with a
// count.
typedef RpWord RpLink;

#define RP_ONE_UPDATE ((RpLink)1 << 48)

// A chunk of this size holds too few update frames to overflow the count in an RpLink.
enum { RP_MAX_CHUNK_BYTES = 1 << 20 };

typedef struct RpChunk {
  const RpInfo *info;
  uint32_t capacity_words;
  // The live frames are words[top] up to words[bottom]. The current chunk's `top` is cap->sp.
  uint32_t top;
  uint32_t bottom;
  bool remembered;
  uint8_t overflow_count;
  union {
    RpLink link;         // from `top`, while the chunk is part of a stack but not current
    RpWord frozen_state; // while it is frozen: a unique id times 2, plus RP_CHUNK_IS_SHARED
  };
  RpWord words[];
} RpChunk;

// Set once more than one thaw frame may refer to a frozen chunk. It is never cleared.
enum { RP_CHUNK_IS_SHARED = 1 };

typedef struct RpUpdateFrame {
  const RpInfo *info;
  RpThunk *thunk;
} RpUpdateFrame;

// Holds registers on the stack while other code runs.
typedef struct RpValuesFrame {
  const RpInfo *info;
  const RpInfo *target; // the code that receives the values, unless `info` implies it
  const char *reps;
  const char *auxiliary_text; // a source position or result representations, depending on `info`
  uint32_t count;
  uint32_t index;
  RpWord values[];
} RpValuesFrame;

typedef struct RpControlFrame {
  const RpInfo *info;
  RpLink link;
} RpControlFrame;

// A prompt with its tag, a reset with its answer type (Note [Resets]), or a catch frame with its
// handler.
typedef struct RpHandlerFrame {
  RpControlFrame control;
  RpWord operand;
} RpHandlerFrame;

// Represents `count` adjacent prompts with one tag: Note [Counted prompts] in rts/control/merge.c.
typedef struct RpCountedPromptFrame {
  RpHandlerFrame prompt;
  RpWord count;
} RpCountedPromptFrame;

typedef struct RpMarkFrame {
  RpHandlerFrame base;
  RpWord value;
} RpMarkFrame;

typedef struct RpMaskFrame {
  RpControlFrame control;
  uint8_t outer_mask; // the RpMask beneath this frame
} RpMaskFrame;

// The last frame of every chunk of a stack. In the oldest chunk it is a stop frame, which has no
// `older`.
typedef struct RpUnderflowFrame {
  RpControlFrame control;
  RpChunk *older;
  RpChunk *older_with_control; // the nearest older chunk with a control frame before its end
  size_t depth_words;          // of the frames in all older chunks
} RpUnderflowFrame;

enum { RP_NO_MASK_FRAME = UINT32_MAX };

// Represents the frames from chunk->words[from] up to [to]: Note [Frozen frames] in
// rts/control/thaw.h.
typedef struct RpThawFrame {
  RpControlFrame control;
  RpChunk *chunk;
  RpWord failed_search_id; // no frame of `failed_search_kind` among them has this tag id
  uint32_t from;
  uint32_t to;
  uint32_t first_control; // at least `to` if there is none
  uint32_t last_mask;     // the outermost frame that restores a mask, or RP_NO_MASK_FRAME
  uint32_t summary;       // a Bloom filter of the control frames: see rp_get_summary_bit
  uint8_t failed_search_kind;
  uint8_t outer_mask; // the RpMask that the frame at `last_mask` has to restore
} RpThawFrame;

// The info table of an ordinary frame that is written in C. Both lists are string literals.
#define RP_FRAME_INFO(return_code, slots, results)                                                 \
  {.code = (return_code),                                                                          \
   .size_words = sizeof(slots),                                                                    \
   .kind = RP_FRAME,                                                                               \
   .reps = slots results,                                                                          \
   .name = #return_code}

// The info table of C code that has no frame but may use RP_POLL.
#define RP_BLOCK_INFO(block_code, registers)                                                       \
  {.code = (block_code),                                                                           \
   .size_words = 1,                                                                                \
   .kind = RP_BLOCK,                                                                               \
   .reps = (registers),                                                                            \
   .name = #block_code}

#define RP_UPDATE_FRAME_INFO(return_code, frame_name)                                              \
  {.code = (return_code),                                                                          \
   .size_words = RP_WORDS_OF(RpUpdateFrame),                                                       \
   .kind = RP_UPDATE_FRAME,                                                                        \
   .reps = "pp",                                                                                   \
   .name = (frame_name)}

RP_INLINE const RpInfo *rp_get_frame_info(const void *frame) {
  return *(const RpInfo *const *)frame;
}

RP_INLINE size_t rp_get_frame_words(const void *frame) {
  const RpInfo *info = rp_get_frame_info(frame);
  if (RP_UNLIKELY(info->kind == RP_VALUES_FRAME))
    return RP_WORDS_OF(RpValuesFrame) + ((const RpValuesFrame *)frame)->count;
  return info->size_words;
}

RP_INLINE size_t rp_get_link_update_count(RpLink link) {
  return link / RP_ONE_UPDATE;
}

RP_INLINE RpControlFrame *rp_get_link_target(const void *from, RpLink link) {
  return (RpControlFrame *)((RpWord)from + link % RP_ONE_UPDATE);
}

// Returns a link with an update count of 0.
RP_INLINE RpLink rp_make_link(const void *from, const void *to) {
  return (RpWord)to - (RpWord)from;
}

RP_INLINE RpControlFrame *rp_get_next_control_frame(const RpControlFrame *frame) {
  return rp_get_link_target(frame, frame->link);
}

RP_INLINE uint32_t rp_get_word_offset(const void *from, const void *to) {
  return (uint32_t)((size_t)((const char *)to - (const char *)from) / sizeof(RpWord));
}

RP_INLINE bool rp_is_chunk_terminator(RpKind kind) {
  return kind == RP_UNDERFLOW_FRAME || kind == RP_STOP_FRAME;
}
