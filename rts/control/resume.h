// The parts of resuming that the profiler shares, since it defines a second entry code for
// continuations.
#pragma once

#include "reprise/control/control.h"
#include "reprise/eval/eval.h"

// Resumes any continuation, and ignores the flag RP_OBSERVED.
RP_SLOW_PATH void rp_resume_general_case(RpCap *cap, RpContinuation *continuation, bool consume);

// Code that runs the action in r0.
extern const RpInfo rp_run_action_info;

// Defines the code of the call `k action ()`. `resume` is rp_resume or a variant of it.
#define RP_DEFINE_CONTINUATION_ENTRY(name, resume)                                                 \
  RP_CODE(name) {                                                                                  \
    if (RP_HEAP_CHECK_FAILS())                                                                     \
      RP_POLL(&rp_continuation_info);                                                              \
    bool is_ready = resume(cap, &sp, &hp, r0, false);                                              \
    r0 = r1;                                                                                       \
    if (RP_UNLIKELY(!is_ready))                                                                    \
      RP_POLL(&rp_run_action_info);                                                                \
    RP_RUN_ACTION(r0);                                                                             \
  }
