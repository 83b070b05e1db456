// Partial applications, to and from the arguments in cap->registers.
#pragma once

#include "reprise/eval/eval.h"
#include "reprise/heap/allocate.h"
#include "reprise/stack/stack.h"

extern const RpInfo rp_partial_info;

// Inserts the function and the arguments of `partial` before the `count` arguments in
// cap->registers.
RP_INLINE void rp_unpack_partial(RpCap *cap, const RpPartial *partial, size_t count) {
  for (size_t i = count; i > 0; i--)
    ((volatile RpWord *)cap->registers)[partial->count + i] = cap->registers[i];
  cap->registers[0] = partial->function;
  rp_copy_words(cap->registers + 1, partial->arguments, partial->count);
}

// Builds a partial application of cap->registers[0] to the next `count` registers, and stores it in
// cap->registers[0].
RP_INLINE void rp_make_partial(RpCap *cap, RpWord **hp, size_t count) {
  RpWord function = cap->registers[0];
  RP_ASSERT(count < rp_get_info(function)->arity,
            "a partial application has fewer arguments than its arity");
  RpPartial *partial = rp_bump(hp, RP_WORDS_OF(RpPartial) + count);
  *partial = (RpPartial){&rp_partial_info, function,
                         rp_get_register_reps(rp_get_info(function)) + 1, count};
  rp_copy_words(partial->arguments, cap->registers + 1, count);
  cap->registers[0] = rp_tag_other(partial);
}

// Returns the partial application in r0, with a heap check.
RP_CODE(rp_return_partial);
