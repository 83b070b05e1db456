// Note [Racing resumes]: rts/control/resume.c, rp_resume in reprise/control/control.h, and
// thaw_top_frame in rts/control/thaw.c.
//
// Each capability resumes one continuation, either one-shot or multi-shot. The continuation owns a
// frozen chunk, which holds the thaw frame of a nested chunk.
//
// FAULT_PLAIN_EXCHANGE       The flags change by a plain store.
// FAULT_INLINE_ONE_SHOT      A one-shot resume takes the inline path of a single capability.
// FAULT_INLINE_FRESH         A multi-shot resume takes the inline path although it owns chunks.
// FAULT_NO_SHARING_STATE     The flags become SHARED before the chunks are marked.
// FAULT_NO_WAIT_FOR_SHARING  A resume takes the state SHARING for CONSUMED.
// FAULT_NESTED_NOT_SHARED    A thaw from a shared chunk does not mark the nested chunk.
#include "common.pml"

#define CAPABILITY_COUNT 3
#define CHUNK_COUNT 2

mtype = { FRESH, SHARING, SHARED, CONSUMED };

mtype flags = FRESH;
bool is_shared[CHUNK_COUNT];

// These exist only for the assertions.
byte user_count[CHUNK_COUNT];
bool has_run_in_place[CHUNK_COUNT];
byte one_shot_winner_count;

inline exchange_flags(desired) {
#ifdef FAULT_PLAIN_EXCHANGE
  compare_then_store(flags, seen_flags, desired, succeeded)
#else
  compare_and_swap(flags, seen_flags, desired, succeeded)
#endif
}

// Afterwards `seen_flags` holds the flags that the resume has to follow.
inline claim_continuation() {
  do
  ::
#ifdef FAULT_NO_WAIT_FOR_SHARING
    seen_flags = flags;
#else
    d_step { flags != SHARING; seen_flags = flags };
#endif
    if
    :: seen_flags == CONSUMED || seen_flags == SHARING -> seen_flags = CONSUMED; break
    :: seen_flags == SHARED && !consumes -> break
    :: else
    fi;
#ifdef FAULT_NO_SHARING_STATE
    exchange_flags((consumes -> CONSUMED : SHARED));
#else
    exchange_flags((consumes -> CONSUMED : SHARING));
#endif
    if
    :: succeeded && consumes -> break
    :: succeeded && !consumes ->
      is_shared[0] = true;
#ifndef FAULT_NO_SHARING_STATE
      flags = SHARED;
#endif
      break
    :: else
    fi
  od
}

// A chunk that is not shared is relinked, and then changes as its frames run.
inline thaw_chunk(index) {
  was_shared = is_shared[index];
  d_step {
    user_count[index]++;
    has_run_in_place[index] = has_run_in_place[index] || !was_shared;
    assert(!has_run_in_place[index] || user_count[index] == 1)
  }
}

#ifdef FAULT_INLINE_FRESH
#define CAN_RESUME_INLINE (!consumes && (seen_flags == SHARED || seen_flags == FRESH))
#elif defined FAULT_INLINE_ONE_SHOT
#define CAN_RESUME_INLINE (seen_flags == SHARED || consumes && seen_flags == FRESH)
#else
#define CAN_RESUME_INLINE (!consumes && seen_flags == SHARED)
#endif

active [CAPABILITY_COUNT] proctype capability() {
  bool consumes, succeeded, was_shared;
  mtype seen_flags;
  if
  :: consumes = true
  :: consumes = false
  fi;
  seen_flags = flags;
  if
  :: CAN_RESUME_INLINE && consumes -> flags = CONSUMED
  :: CAN_RESUME_INLINE && !consumes
  :: else -> claim_continuation()
  fi;
  if
  :: seen_flags == CONSUMED ->
    // A resume fails only because a one-shot resume has won.
    assert(flags == CONSUMED);
    one_shot_winner_count == 1
  :: else ->
    one_shot_winner_count = one_shot_winner_count + consumes;
    assert(one_shot_winner_count <= 1);
    thaw_chunk(0);
#ifndef FAULT_NESTED_NOT_SHARED
    if
    :: was_shared -> is_shared[1] = true
    :: else
    fi;
#endif
    thaw_chunk(1)
  fi
}
