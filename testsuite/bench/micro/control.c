// Capturing, resuming and aborting, through the inline functions behind the control primops.
#include <stdlib.h>

#include "testsuite/bench/micro/trial.h"

typedef struct MachineState {
  RpCap *cap;
  RpWord *sp;
  RpWord *hp;
  size_t depth;
  const RpInfo *frame_info;
  RpWord continuation; // the only pointer that lives from one iteration to the next
} MachineState;

static RP_CODE(pop_and_return) {
  sp += rp_get_frame_info(sp)->size_words;
  RP_RETURN(r0);
}

// A static tag needs no root.
RP_INLINE RpWord get_prompt_tag(void) {
  static const RpPromptTag object = {&rp_prompt_tag_info, 1};
  return rp_tag_other(&object);
}

RP_INLINE void assert_succeeded(bool succeeded) {
  if (RP_UNLIKELY(!succeeded))
    abort();
}

RP_INLINE void push_prompt(MachineState *m) {
  rp_push_handler(m->cap, &m->sp, &m->hp, &rp_prompt_frame_info, get_prompt_tag());
}

RP_INLINE void push_frames(MachineState *m) {
  push_prompt(m);
  for (size_t i = 0; i < m->depth; i++)
    fixture_push_frame(m->cap, &m->sp, &m->hp, m->frame_info, fixture_get_unit(), i);
}

RP_INLINE void capture_continuation(MachineState *m) {
  assert_succeeded(rp_capture(m->cap, &m->sp, &m->hp, get_prompt_tag(), false, &m->continuation));
}

RP_INLINE void resume_multi_shot(MachineState *m) {
  push_prompt(m);
  assert_succeeded(rp_resume(m->cap, &m->sp, &m->hp, m->continuation, false));
}

RP_INLINE void resume_one_shot(MachineState *m) {
  push_prompt(m);
  assert_succeeded(rp_resume(m->cap, &m->sp, &m->hp, m->continuation, true));
}

RP_INLINE void abort_to_prompt(MachineState *m) {
  assert_succeeded(rp_abort(m->cap, &m->sp, &m->hp, get_prompt_tag(), false));
}

RP_INLINE void return_through_frames(MachineState *m) {
  fixture_return(m->cap, &m->sp, &m->hp);
}

// Every iteration starts and ends at a halting frame, with a continuation of `depth` frames in
// m.continuation.
#define BENCHMARK(name, ...)                                                                       \
  static void name(RpTrial *trial) {                                                               \
    RpCap *cap = trial->cap;                                                                       \
    RpInfo halt_info = fixture_make_frame_info(fixture_halt, FIXTURE_MIN_FRAME_WORDS);             \
    RpInfo frame_info = fixture_make_frame_info(pop_and_return, trial->size_words);                \
    MachineState m = {cap, cap->sp, cap->hp, trial->count, &frame_info, 0};                        \
    fixture_push_frame(cap, &m.sp, &m.hp, &halt_info, fixture_get_unit(), 0);                      \
    push_frames(&m);                                                                               \
    capture_continuation(&m);                                                                      \
    rp_save_sp_hp(cap, &m.sp, &m.hp);                                                              \
    for (size_t remaining = rp_trial_begin(trial); remaining; remaining--) {                       \
      m.continuation = rp_check_heap(cap, &m.sp, &m.hp, m.continuation);                           \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    rp_save_sp_hp(cap, &m.sp, &m.hp);                                                              \
    rp_trial_end(trial);                                                                           \
    assert_succeeded(rp_get_frame_info(m.sp) == &halt_info ||                                      \
                     rp_get_frame_info(m.sp) == &rp_underflow_frame_info);                         \
  }

BENCHMARK(call_return, push_frames(&m), return_through_frames(&m))
BENCHMARK(call_abort, push_frames(&m), abort_to_prompt(&m))
BENCHMARK(call_capture, push_frames(&m), capture_continuation(&m))
BENCHMARK(resume_abort, resume_multi_shot(&m), abort_to_prompt(&m))
BENCHMARK(resume_capture, resume_multi_shot(&m), capture_continuation(&m))
BENCHMARK(resume_return, resume_multi_shot(&m), return_through_frames(&m))
BENCHMARK(once_capture, resume_one_shot(&m), capture_continuation(&m))
BENCHMARK(once_return, resume_one_shot(&m), return_through_frames(&m), push_frames(&m),
          capture_continuation(&m))

#define ENTRY(name)                                                                                \
  {                                                                                                \
    #name, name, {"depth", {1, 10, 100, 1000, 100000}}, {                                          \
      "words", {2, 8, 32}                                                                          \
    }                                                                                              \
  }

const RpBenchmark rp_control_benchmarks[] = {
    ENTRY(call_return),  ENTRY(call_abort),     ENTRY(call_capture),
    ENTRY(resume_abort), ENTRY(resume_capture), ENTRY(resume_return),
    ENTRY(once_capture), ENTRY(once_return),    {0}};
