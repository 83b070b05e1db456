// The part of merging prompts that captures and aborts need: Note [Counted prompts] in merge.c.
#pragma once

#include "reprise/control/control.h"

// Removes the prompt on top of the stack, or decrements its count if it represents several.
void rp_pop_one_prompt(RpCap *cap);
