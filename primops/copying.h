// The slow paths of the primops that copy frames. They are compiled once without the profiler's
// counting and once with it, under the names that RP_CONTROL_PRIMOP gives. The including file
// defines RP_CAPTURE and RP_RESUME as the fast paths to use.
#pragma once

#include "control.h"

// NOLINTBEGIN(misc-definitions-in-headers)
bool RP_CONTROL_PRIMOP(control0)(RpCap *cap, RpWord **sp, RpWord **hp, RpWord tag,
                                 RpWord *continuation) {
  return RP_CAPTURE(cap, sp, hp, tag, false, continuation);
}

bool RP_CONTROL_PRIMOP(typed_shift)(RpCap *cap, RpWord **sp, RpWord **hp, RpWord answer_type,
                                    RpWord *continuation) {
  return RP_CAPTURE(cap, sp, hp, rp_make_reset_operand(answer_type), true, continuation);
}

bool RP_CONTROL_PRIMOP(shift)(RpCap *cap, RpWord **sp, RpWord **hp, RpWord *continuation) {
  return RP_CONTROL_PRIMOP(typed_shift)(cap, sp, hp, 0, continuation);
}

bool RP_CONTROL_PRIMOP(resume)(RpCap *cap, RpWord **sp, RpWord **hp, RpWord continuation) {
  return RP_RESUME(cap, sp, hp, continuation, false);
}

bool RP_CONTROL_PRIMOP(resume_once)(RpCap *cap, RpWord **sp, RpWord **hp, RpWord continuation) {
  return RP_RESUME(cap, sp, hp, continuation, true);
}
// NOLINTEND(misc-definitions-in-headers)
