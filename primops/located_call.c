#include "reprise/primops/located_call.h"

#include "reprise/eval/check.h"
#include "reprise/eval/eval.h"
#include "reprise/primops/mutvar.h"
#include "reprise/stack/stack.h"

typedef struct LocatedCall {
  const RpInfo *info;
  RpWord function;
  const char *source_position;
} LocatedCall;

typedef struct ResultFrame {
  const RpInfo *info;
  const char *source_position;
} ResultFrame;

static RP_CODE(run_action) {
  const LocatedCall *call = rp_untag(r0);
  cap->source_position = call->source_position;
  RP_RUN_ACTION(call->function);
}

static RP_CODE(check_pointer_result) {
  rp_check_results(cap, sp, nullptr, ((const ResultFrame *)sp)->source_position);
  sp += RP_WORDS_OF(ResultFrame);
  RP_RETURN(r0);
}

static RP_CODE(check_record_result) {
  const char *source_position = ((const ResultFrame *)sp)->source_position;
  rp_check_results(cap, sp, nullptr, source_position);
  if (!RP_TAG(r0))
    RP_ENTER(r0);
  rp_check_first_field(cap, sp, r0, source_position);
  sp += RP_WORDS_OF(ResultFrame);
  RP_RETURN(r0);
}

// Pushes a ResultFrame whose info table is r2, and applies the LocatedCall r0 to r1.
static RP_CODE(call_with_result_frame) {
  const LocatedCall *call = rp_untag(r0);
  rp_reserve_stack(cap, &sp, &hp, RP_WORDS_OF(ResultFrame));
  sp -= RP_WORDS_OF(ResultFrame);
  *(ResultFrame *)sp = (ResultFrame){(const RpInfo *)r2, call->source_position};
  RP_JUMP(rp_get_checked_call_code(cap, call->function, RP_SIGNATURE_POINTER, "p",
                                   call->source_position),
          call->function, r1);
}

static RP_CODE(call_function) {
  static const RpInfo frame = RP_FRAME_INFO(check_pointer_result, "a", "p");
  RP_JUMP(call_with_result_frame, r0, r1, (RpWord)&frame);
}

static RP_CODE(call_record_function) {
  static const RpInfo frame = RP_FRAME_INFO(check_record_result, "a", "p");
  RP_JUMP(call_with_result_frame, r0, r1, (RpWord)&frame);
}

#define LOCATED_CALL_INFO(entry, parameter, parameter_signature)                                   \
  {.code = (entry),                                                                                \
   .size_words = RP_WORDS_OF(LocatedCall),                                                         \
   .pointer_count = 1,                                                                             \
   .arity = 1,                                                                                     \
   .kind = RP_FUNCTION,                                                                            \
   .signature = (parameter_signature),                                                             \
   .reps = "pap" parameter,                                                                        \
   .name = "a checked call"}

static const RpInfo located_action_info = LOCATED_CALL_INFO(run_action, "v", RP_SIGNATURE_ACTION);
static const RpInfo located_function_info =
    LOCATED_CALL_INFO(call_function, "p", RP_SIGNATURE_POINTER);
static const RpInfo located_record_function_info =
    LOCATED_CALL_INFO(call_record_function, "p", RP_SIGNATURE_POINTER);

static RpWord wrap_function(RpWord **hp, const RpInfo *info, RpWord function,
                            const char *source_position) {
  LocatedCall *call = rp_bump(hp, RP_WORDS_OF(LocatedCall));
  *call = (LocatedCall){info, function, source_position};
  return (RpWord)call + rp_get_function_tag(1);
}

// The results are discarded, so a function with an action's signature cannot fail a check.
RpWord rp_wrap_located_action(RpWord **hp, RpWord action, const char *source_position) {
  if (RP_LIKELY(rp_get_info(action)->signature == RP_SIGNATURE_ACTION))
    return action;
  return wrap_function(hp, &located_action_info, action, source_position);
}

RpWord rp_wrap_located_function(RpWord **hp, RpWord function, const char *source_position) {
  return wrap_function(hp, &located_function_info, function, source_position);
}

RpWord rp_wrap_located_record_function(RpWord **hp, RpWord function, const char *source_position) {
  return wrap_function(hp, &located_record_function_info, function, source_position);
}
