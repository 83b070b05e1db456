// Resuming a continuation that holds mask frames, owns chunks or is being profiled.
#include "rts/control/resume.h"
#include "reprise/control/mask.h"
#include "rts/base/trace.h"
#include "rts/control/frames.h"
#include "rts/control/raise.h"

// Note [Racing resumes]
// ~~~~~~~~~~~~~~~~~~~~~
// With several capabilities, each change of a continuation's flags is a compare-and-swap.
//
//   fresh ──► sharing ──► shared ──► consumed          fresh ──► consumed
//
// Of racing one-shot resumes, one wins. The winner of a fresh continuation may run its chunks in
// place, so a multi-shot resume must not mark them after that. It therefore holds the state
// RP_SHARING_CHUNKS while it marks them, and other resumes wait. A multi-shot resume of a shared
// continuation writes nothing. testsuite/spin/one_shot.pml models the protocol.
static bool exchange_flags(const RpCap *cap, RpContinuation *continuation, uint8_t expected,
                           uint8_t flags) {
  if (cap->is_parallel)
    return __atomic_compare_exchange_n(&continuation->flags, &expected, flags, false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
  continuation->flags = flags;
  return true;
}

// Returns the flags that the resume has to follow, or RP_CONSUMED.
static unsigned claim_continuation(RpCap *cap, RpContinuation *continuation, RpFrames frames,
                                   bool consume) {
  for (unsigned attempt_count = 0;; rp_back_off(cap, &attempt_count)) {
    uint8_t flags = RP_LOAD_ACQUIRE(continuation->flags);
    if ((flags & ~RP_OBSERVED) == RP_SHARING_CHUNKS)
      continue;
    if (flags & RP_CONSUMED || !(consume || flags & RP_OWNS_CHUNKS))
      return flags;
    uint8_t claimed_flags = consume ? RP_CONSUMED : RP_SHARING_CHUNKS | (flags & RP_OBSERVED);
    if (!exchange_flags(cap, continuation, flags, claimed_flags))
      continue;
    if (!consume) {
      rp_share_chunks(frames);
      RP_STORE_RELEASE(continuation->flags, flags & ~RP_OWNS_CHUNKS);
    }
    return flags;
  }
}

RP_SLOW_PATH void rp_resume_general_case(RpCap *cap, RpContinuation *continuation, bool consume) {
  RpWord *start = continuation->frames;
  RpFrames frames = {start, start + continuation->size_words,
                     (RpControlFrame *)(start + continuation->first_control)};
  unsigned flags = claim_continuation(cap, continuation, frames, consume) & ~RP_OBSERVED;
  RP_TRACE(cap, control, "%s resume of %u words%s", consume ? "one-shot" : "multi-shot",
           flags & RP_CONSUMED ? 0 : continuation->size_words,
           flags & RP_CONSUMED ? " failed" : "");
  if (flags & RP_CONSUMED) {
    rp_request_raise(cap, rp_make_error(cap, RP_ERROR_CONSUMED));
    return;
  }
  rp_reinstate_frames(cap, &cap->sp, &cap->hp, continuation, flags);
  if (flags & RP_HAS_MASK_FRAMES) {
    *rp_get_outer_mask_slot(rp_find_last_mask_frame(rp_relocate_frames(frames, cap->sp))) =
        cap->mask;
    rp_set_mask(cap, flags / RP_CAPTURED_MASK);
  }
}

RP_SLOW_PATH void rp_resume_slow_path(RpCap *cap, RpContinuation *continuation, bool consume) {
  if (RP_UNLIKELY(RP_LOAD_RELAXED(continuation->flags) & RP_OBSERVED) && cap->listener.resume)
    cap->listener.resume(cap, continuation, consume);
  else
    rp_resume_general_case(cap, continuation, consume);
}

static RP_CODE(run_resumed_action) {
  RP_RUN_ACTION(r0);
}

const RpInfo rp_run_action_info = RP_BLOCK_INFO(run_resumed_action, "p");

static RP_DEFINE_CONTINUATION_ENTRY(call_continuation, rp_resume)

    const RpInfo rp_continuation_info = {.code = call_continuation,
                                         .size_words = 1,
                                         .arity = RP_CONTINUATION_TAG,
                                         .kind = RP_CONTINUATION,
                                         .signature = RP_SIGNATURE_HANDLER,
                                         .reps = "ppv",
                                         .name = "a continuation"};
