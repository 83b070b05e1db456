// Prompt, catch and mark frames. Returning to one pops it and forwards the results.
#include "rts/control/frames.h"

const RpInfo rp_prompt_tag_info = {
    .size_words = RP_WORDS_OF(RpPromptTag), .kind = RP_PROMPT_TAG, .name = "prompt tag"};

// Each kind has its own code, which improves branch prediction for the next return.
#define DEFINE_PASS_THROUGH_FRAME(frame_name, type, frame_kind, slots)                             \
  static RP_CODE(pop_##frame_name) {                                                               \
    sp = rp_pop_control_frame(cap, sp, RP_WORDS_OF(type));                                         \
    RP_JUMP_SAME_REGISTERS(RP_TOP_CODE);                                                           \
  }                                                                                                \
  const RpInfo rp_##frame_name##_frame_info = {.code = pop_##frame_name,                           \
                                               .size_words = RP_WORDS_OF(type),                    \
                                               .kind = (frame_kind),                               \
                                               .passes_results = true,                             \
                                               .reps = (slots),                                    \
                                               .name = #frame_name}

DEFINE_PASS_THROUGH_FRAME(prompt, RpHandlerFrame, RP_PROMPT_FRAME, "wp");
DEFINE_PASS_THROUGH_FRAME(counted_prompt, RpCountedPromptFrame, RP_PROMPT_FRAME, "wpw");
DEFINE_PASS_THROUGH_FRAME(catch, RpHandlerFrame, RP_CATCH_FRAME, "wp");
DEFINE_PASS_THROUGH_FRAME(catch_traced, RpHandlerFrame, RP_CATCH_FRAME, "wp");
DEFINE_PASS_THROUGH_FRAME(clean_up, RpHandlerFrame, RP_CATCH_FRAME, "wp");
DEFINE_PASS_THROUGH_FRAME(mark, RpMarkFrame, RP_MARK_FRAME, "wpp");
