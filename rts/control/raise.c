#include "rts/control/raise.h"

#include "reprise/control/mask.h"
#include "reprise/eval/eval.h"
#include "rts/base/trace.h"
#include "rts/control/barrier.h"
#include "rts/control/unwind.h"
#include "rts/eval/values.h"
#include "rts/heap/update.h"

static RP_CODE(raise_again) {
  RP_JUMP(rp_raise_code, ((RpThunk *)r0)->payload);
}

static RP_CODE(resume_interrupted) {
  RP_REQUIRE_PRIVATE_THUNK();
  RpWord continuation = ((RpThunk *)r0)->payload;
  rp_reserve_stack(cap, &sp, &hp, RP_WORDS_OF(RpUpdateFrame));
  RP_BEGIN_UPDATE(cap->checked ? &rp_checked_update_frame_info : &rp_update_frame_info);
  rp_resume(cap, &sp, &hp, continuation, true);
  RP_JUMP(rp_safepoint, RP_UNSET);
}

#define THUNK_OF_ONE_POINTER(entry)                                                                \
  {.code = (entry),                                                                                \
   .size_words = RP_WORDS_OF(RpThunk),                                                             \
   .pointer_count = 1,                                                                             \
   .kind = RP_THUNK,                                                                               \
   .reps = "pp",                                                                                   \
   .name = #entry}

static const RpInfo failed_info = THUNK_OF_ONE_POINTER(raise_again);
static const RpInfo interrupted_info = THUNK_OF_ONE_POINTER(resume_interrupted);

RpWord rp_replace_thunk(RpCap *cap, const RpInfo *info, RpWord operand) {
  RpThunk *replacement = rp_allocate(cap, RP_WORDS_OF(RpThunk));
  *replacement = (RpThunk){info, operand};
  rp_update(cap, ((RpUpdateFrame *)cap->sp)->thunk, (RpWord)replacement);
  cap->sp += RP_WORDS_OF(RpUpdateFrame);
  cap->control -= RP_ONE_UPDATE;
  return (RpWord)replacement;
}

// Pops the catch frame, and returns its handler, which runs masked.
RP_INLINE RpWord pop_catch_frame(RpCap *cap, RpWord **sp, RpWord **hp) {
  RpHandlerFrame *frame = (RpHandlerFrame *)rp_get_newest_control_frame(cap);
  RP_ASSERT(frame->control.info->kind == RP_CATCH_FRAME, "a handler comes from a catch frame");
  RpWord handler = frame->operand;
  *sp = rp_pop_control_frame(cap, frame, RP_WORDS_OF(RpHandlerFrame));
  if (cap->mask == RP_UNMASKED)
    rp_push_mask(cap, sp, hp, RP_MASKED);
  return handler;
}

// Whether `frame` is a prompt, catch, mark or mask frame.
RP_INLINE bool is_plain_control(const RpControlFrame *frame) {
  return frame->info->kind <= RP_MASK_FRAME;
}

// If only prompts, marks and masks lie above a catch frame, makes it the newest control frame for
// pop_catch_frame, restores cap->mask and returns true.
RP_INLINE bool skip_to_catch(RpCap *cap) {
  uint8_t mask = cap->mask;
  for (RpLink link = cap->control; !rp_get_link_update_count(link);) {
    const RpControlFrame *frame = (const RpControlFrame *)link;
    if (frame->info->kind == RP_CATCH_FRAME) {
      cap->control = link;
      cap->mask = mask;
      return true;
    }
    if (!is_plain_control(frame))
      break;
    if (frame->info->kind == RP_MASK_FRAME)
      mask = ((const RpMaskFrame *)frame)->outer_mask;
    link += frame->link;
  }
  return false;
}

static RpWord unwind_to_handler(RpCap *cap, RpWord exception) {
  for (RpWord handler;;) {
    RpKind kind = rp_unwind(cap, rp_make_frame_query(RP_CATCH_FRAME, 0), nullptr);
    const RpBarrierInfo *barrier = rp_get_barrier_info(cap->sp);
    if (kind == RP_UPDATE_FRAME)
      rp_replace_thunk(cap, &failed_info, exception);
    else if (barrier && (handler = barrier->abandon(cap)))
      return handler;
    if (skip_to_catch(cap))
      return pop_catch_frame(cap, &cap->sp, &cap->hp);
  }
}

RpKind rp_unwind_freezing_thunks(RpCap *cap, RpKind kind) {
  RpFrameQuery query = rp_make_frame_query(kind, 0);
  for (;;) {
    RpCapture capture = rp_begin_capture(cap, query);
    RpKind found = rp_unwind(cap, query, &capture);
    if (found != RP_UPDATE_FRAME)
      return found;
    RpWord continuation = rp_end_capture(cap, &capture, 0);
    rp_push_evaluation(cap, rp_replace_thunk(cap, &interrupted_info, continuation));
  }
}

// The fast path of the test in Note [Backtraces]: whether an untraced catch frame in the current
// chunk catches the exception.
RP_INLINE bool is_caught_in_current_chunk(const RpCap *cap) {
  const RpControlFrame *frame = rp_get_newest_control_frame(cap);
  for (; frame->info != &rp_catch_frame_info; frame = rp_get_next_control_frame(frame))
    if (!is_plain_control(frame) || frame->info == &rp_catch_traced_frame_info)
      return false;
  return true;
}

static void record_backtrace_if_uncaught(RpCap *cap, const RpWord *sp) {
  if (rp_find_catching_frame_info(cap) == &rp_catch_traced_frame_info)
    RP_NOTIFY(cap, record_backtrace, sp);
}

void rp_raise(RpCap *cap, RpWord exception) {
  RP_TRACE(cap, control, "raise %s", rp_get_info(exception)->name);
  record_backtrace_if_uncaught(cap, cap->sp);
  rp_push_handler_call(cap, unwind_to_handler(cap, exception), exception);
}

bool rp_raise_async(RpCap *cap, RpWord exception) {
  RP_TRACE(cap, control, "raise %s asynchronously", rp_get_info(exception)->name);
  record_backtrace_if_uncaught(cap, cap->sp);
  RpKind kind;
  while ((kind = rp_unwind_freezing_thunks(cap, RP_CATCH_FRAME)) == RP_TRANSACTION_FRAME)
    rp_get_barrier_info(cap->sp)->rewind(cap);
  bool caught = kind == RP_CATCH_FRAME;
  RpWord handler = caught ? pop_catch_frame(cap, &cap->sp, &cap->hp)
                          : rp_get_barrier_info(cap->sp)->abandon(cap);
  rp_push_handler_call(cap, handler, exception);
  return caught;
}

static RP_CODE(unwind_and_catch) {
  RP_SAVE();
  RpWord handler = unwind_to_handler(cap, r0);
  RP_LOAD();
  RP_RUN_HANDLER(handler, r0);
}

RP_CODE(rp_rethrow_code) {
  if (!skip_to_catch(cap))
    RP_JUMP(unwind_and_catch, r0);
  RpWord handler = pop_catch_frame(cap, &sp, &hp);
  RP_RUN_HANDLER(handler, r0);
}

static RP_CODE(record_backtrace_and_raise) {
  record_backtrace_if_uncaught(cap, sp);
  RP_JUMP(rp_rethrow_code, r0);
}

RP_CODE(rp_raise_code) {
  RP_TRACE(cap, control, "raise %s", rp_get_info(r0)->name);
  const RpControlFrame *newest = rp_get_reachable_control_frame(cap);
  if (!newest || newest->info != &rp_catch_frame_info)
    RP_JUMP(is_caught_in_current_chunk(cap) ? rp_rethrow_code : record_backtrace_and_raise, r0);
  RpWord handler = pop_catch_frame(cap, &sp, &hp);
  RP_RUN_HANDLER(handler, r0);
}

void rp_request_raise(RpCap *cap, RpWord exception) {
  cap->pending_exception = exception;
  rp_request_safepoint(cap, RP_REQUEST_RAISE);
}
