// Capturing and aborting, when more than a few ordinary frames lie above the prompt.
// See Note [Continuations] in reprise/control/control.h.
#include "rts/control/capture.h"
#include "reprise/control/mask.h"
#include "rts/base/trace.h"
#include "rts/control/merge.h"
#include "rts/control/raise.h"
#include "rts/control/unwind.h"

#include <inttypes.h>

// Requests an exception and returns false if `prompt` is unreachable. Callers check this before
// they change the stack.
static bool require_prompt(RpCap *cap, RpFrameQuery prompt) {
  RpError error;
  if (rp_can_reach_prompt(cap, prompt, &error))
    return true;
  rp_request_raise(
      cap, rp_make_error(cap, prompt.id & RP_OPAQUE_TAG_BIT ? RP_ERROR_OPAQUE_PROMPT : error));
  return false;
}

typedef struct ShallowPrompt {
  RpControlFrame *prompt; // NULL unless it is within the copy limit, below only plain frames
  RpControlFrame *last;   // the last control frame above the prompt, or NULL
  unsigned flags;
} ShallowPrompt;

RP_INLINE ShallowPrompt find_shallow_prompt(const RpCap *cap, RpWord tag) {
  ShallowPrompt shallow = {.flags = RP_HAS_CONTROL_FRAMES};
  RpFrameQuery query = rp_make_frame_query(RP_PROMPT_FRAME, tag);
  RpWord limit = (RpWord)(cap->sp + cap->copy_limit_words);
  // A nonzero update count makes `link` exceed `limit`.
  for (RpLink link = cap->control; link <= limit; link += shallow.last->link) {
    RpControlFrame *frame = (RpControlFrame *)link;
    if (rp_is_prompt(frame, tag)) {
      shallow.prompt = frame;
      break;
    }
    // rp_matches_query also accepts a counted prompt, or a reset of another answer type.
    if (rp_matches_query(frame, query) || rp_interrupts_run(frame, query) ||
        rp_get_outer_mask_slot(frame))
      break;
    shallow.flags |= rp_owns_chunk(frame) ? RP_OWNS_CHUNKS : 0;
    shallow.last = frame;
  }
  return shallow;
}

// `capture` is NULL for an abort.
static bool unwind_to_prompt(RpCap *cap, RpFrameQuery prompt, RpCapture *capture,
                             bool keep_prompt) {
  if (!require_prompt(cap, prompt))
    return false;
  RpKind kind = rp_unwind(cap, prompt, capture);
  RP_ASSERT(kind == RP_PROMPT_FRAME, "unwinding ends at the prompt that the search found");
  if (!keep_prompt)
    rp_pop_one_prompt(cap);
  rp_set_mask(cap, cap->mask);
  return true;
}

static RP_SLOW_PATH void capture_deep(RpCap *cap, RpWord tag, bool keep_prompt) {
  RpFrameQuery query = rp_make_frame_query(RP_PROMPT_FRAME, tag);
  RpCapture capture = rp_begin_capture(cap, query);
  cap->continuation = 0;
  if (!unwind_to_prompt(cap, query, &capture, keep_prompt))
    return;
  RpWord reset_operand = keep_prompt ? ((RpHandlerFrame *)cap->sp)->operand : 0;
  cap->continuation = rp_end_capture(cap, &capture, reset_operand);
  cap->statistics.captures++;
}

RP_SLOW_PATH void rp_capture_general_case(RpCap *cap, RpWord tag, bool keep_prompt) {
  ShallowPrompt shallow = find_shallow_prompt(cap, tag);
  if (RP_UNLIKELY(!shallow.prompt)) {
    capture_deep(cap, tag, keep_prompt);
    return;
  }
  RpWord metadata = 0;
  if (RP_LIKELY(shallow.last))
    metadata =
        rp_pack_metadata(0, shallow.flags, rp_make_link_to_newest(cap, cap->sp) / sizeof(RpWord),
                         rp_get_word_offset(cap->sp, shallow.last));
  cap->continuation =
      rp_capture_shallow(cap, &cap->sp, &cap->hp, shallow.prompt, keep_prompt, metadata);
}

// Sets RP_OBSERVED, which sends the continuation's resumes to the slow path to be traced.
static void trace_capture(RpCap *cap, RpWord tag) {
  RpContinuation *continuation = rp_untag(cap->continuation);
  RpWord tag_id = rp_make_frame_query(RP_PROMPT_FRAME, tag).id & ~RP_OPAQUE_TAG_BIT;
  if (!continuation) {
    RP_TRACE(cap, control, "capture to prompt %" PRIu64 " failed", tag_id);
    return;
  }
  RP_TRACE(cap, control, "capture to prompt %" PRIu64 " made a continuation of %u words", tag_id,
           continuation->size_words);
  continuation->flags |= RP_OBSERVED;
}

RP_SLOW_PATH void rp_capture_slow_path(RpCap *cap, RpWord tag, bool keep_prompt) {
  if (RP_UNLIKELY(cap->listener.capture))
    cap->listener.capture(cap, tag, keep_prompt);
  else
    rp_capture_general_case(cap, tag, keep_prompt);
  if (RP_IS_TRACING(cap, control) && !cap->listener.resume)
    trace_capture(cap, tag);
}

RP_SLOW_PATH void rp_abort_slow_path(RpCap *cap, RpWord tag, bool keep_prompt) {
  RpControlFrame *prompt = find_shallow_prompt(cap, tag).prompt;
  if (prompt)
    cap->sp = rp_pop_frames_to_prompt(cap, prompt, keep_prompt);
  else
    unwind_to_prompt(cap, rp_make_frame_query(RP_PROMPT_FRAME, tag), nullptr, keep_prompt);
}
