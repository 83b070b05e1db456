// The layout of continuations and prompt tags: Note [Continuations] in reprise/control/control.h.
#pragma once

#include "reprise/object/frame.h"

typedef struct RpPromptTag {
  const RpInfo *info;
  RpWord id;
} RpPromptTag;

// Set in the id of a tag from newOpaquePromptTag#.
static constexpr RpWord RP_OPAQUE_TAG_BIT = (RpWord)1 << 62;

typedef enum RpContinuationFlag {
  RP_REINSTATES_RESET = 1 << 0,
  RP_HAS_CONTROL_FRAMES = 1 << 1,
  // Each flag below forces rp_resume_slow_path, except that a one-shot resume ignores
  // RP_OWNS_CHUNKS.
  RP_OWNS_CHUNKS = 1 << 2, // some thaw frame refers to a chunk that is not shared yet
  RP_HAS_MASK_FRAMES = 1 << 3,
  RP_CONSUMED = 1 << 4,
  // A transient state, while one capability shares the chunks: Note [Racing resumes].
  RP_SHARING_CHUNKS = RP_CONSUMED | RP_OWNS_CHUNKS,
  // The unit of a two-bit field. With RP_HAS_MASK_FRAMES, it holds the RpMask at the capture.
  RP_CAPTURED_MASK = 1 << 5,
  // The profiler or the tracer observes each resume: Note [Profiling].
  RP_OBSERVED = 1 << 7,
} RpContinuationFlag;

// A continuation is also a function whose parameters are an action and `()`.
typedef struct RpContinuation {
  const RpInfo *info;
  union {
    struct {
      uint16_t size_words;
      uint8_t flags;
      bool remembered;
      uint16_t first_control; // word offsets, valid with RP_HAS_CONTROL_FRAMES
      uint16_t last_control;
    };
    RpWord metadata; // from rp_pack_metadata; a resume writes only `flags`
  };
  RpWord frames[];
} RpContinuation;

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "rp_pack_metadata packs a continuation's fields");

RP_INLINE RpWord rp_pack_metadata(size_t size_words, RpWord flags, size_t first_control,
                                  size_t last_control) {
  return size_words | flags << 16 | first_control << 32 | last_control << 48;
}

enum { RP_CONTINUATION_TAG = 2 };

// A consumed continuation keeps nothing alive. Its `size_words` stays, for a racing resume.
RP_INLINE size_t rp_count_live_frame_words(const RpContinuation *continuation) {
  return continuation->flags & RP_CONSUMED ? 0 : continuation->size_words;
}

RP_INLINE size_t rp_count_continuation_words(size_t size_words, unsigned flags) {
  return RP_WORDS_OF(RpContinuation) + size_words + (flags & RP_REINSTATES_RESET ? 1 : 0);
}
