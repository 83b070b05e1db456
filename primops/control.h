// Prompts and continuations. See Note [Control primops] in reprise/control/control.h.
#pragma once

#include "reprise/control/control.h"
#include "reprise/eval/eval.h"

bool rp_prim_control0(RpCap *cap, RpWord **sp, RpWord **hp, RpWord tag, RpWord *continuation);
bool rp_prim_abort(RpCap *cap, RpWord **sp, RpWord **hp, RpWord tag);
bool rp_prim_with_mark(RpCap *cap, RpWord **sp, RpWord **hp, RpWord key, RpWord value);

RpWord rp_prim_can_reach_prompt(RpCap *cap, RpWord tag);
