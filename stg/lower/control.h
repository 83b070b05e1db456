// Control primops: Note [Control primops].
//
// The fast path of each primop is machine IR, and the slow path calls its C function. Both jump to
// a separate unit for the primop's body, so that an exception can be raised at the start of that
// unit.
#pragma once

#include "stg/lower/operation.h"

// The results return to the frame of `next`, or to the unit's caller if `next` is NULL.
void rp_lower_control_primop(RpLowerer *lowerer, const RpExpr *expr, const RpTarget *next);

// ---- For the rows of control primops

// The `code` of a row whose primop searches for a prompt.
enum { RP_TAGGED_PROMPT, RP_RESET_PROMPT };

// Terminates the fast path, and fills `slow_path` with a call of the primop's C function.
void rp_finish_fast_and_slow_paths(RpOperation *operation, RpValue *continuation,
                                   RpBlock *slow_path);
// Returns the prompt tag, or the encoded answer type of Note [Resets].
RpValue *rp_get_prompt_operand(RpOperation *operation);
void rp_require_prompt(RpBuilder *builder, RpValue *frame, RpValue *operand, RpBlock *otherwise);
// Pops the frames above `prompt`. A tagged prompt is popped too, but a reset is not.
void rp_pop_to_prompt(RpOperation *operation, RpValue *prompt);
// Pushes a reset frame, unless an equal reset is already on top.
void rp_build_reset_frame(RpOperation *operation, RpValue *operand, RpBlock *slow_path);
