// Support for the primops that allocate objects whose size is known only at run time.
//
// A primop of the style SIZED returns 0 if the heap could never hold the object. The code that
// called it then pops its own frame and jumps to rp_raise_heap_overflow.
#pragma once

#include "guard.h"
#include "reprise/heap/allocate.h"

RP_CODE(rp_raise_heap_overflow);

// An object with at most this many payload words is bump-allocated.
enum { RP_INLINE_PAYLOAD_WORDS = 32 };

// Evaluates `call`, which allocates from cap->hp, in a primop with the parameters `cap` and `hp`.
#define RP_WITH_SAVED_HP(call)                                                                     \
  ({                                                                                               \
    cap->hp = *hp;                                                                                 \
    auto call_result = (call);                                                                     \
    *hp = cap->hp;                                                                                 \
    call_result;                                                                                   \
  })
