// The term language that the model and the runtime both run: see README.md in this directory.
//
// Every expression gives a number. It can see a number `x`, a continuation `k`, a thunk `t`, and
// the next layer `h` of the `deep` around it.
#pragma once

#include "stg/util/arena.h"

typedef enum RpOp {
  RP_OP_VALUE,
  RP_OP_ADD,
  RP_OP_THEN,
  RP_OP_DEEP,
  RP_OP_NEXT_LAYER,
  RP_OP_PROMPT,
  RP_OP_RESET,
  RP_OP_CONTROL0,
  RP_OP_SHIFT,
  RP_OP_ABORT,
  RP_OP_RESUME,
  RP_OP_RESUME_ONCE,
  RP_OP_RESUME_WITH,
  RP_OP_DISCONTINUE,
  RP_OP_STORE,
  RP_OP_LOAD,
  RP_OP_MASK,
  RP_OP_MASK_FULLY,
  RP_OP_UNMASK,
  RP_OP_CATCH,
  RP_OP_RAISE,
  RP_OP_MARK,
  RP_OP_LOOK_UP,
  RP_OP_LOOK_ABOVE,
  RP_OP_PROBE,
  RP_OP_SHARE,
  RP_OP_USE,
  RP_OP_SUSPEND,
  RP_OP_FORCE,
  RP_OP_FORK,
  RP_OP_YIELD,
  RP_OP_KILL,
  RP_OP_TAKE,
  RP_OP_PUT,
  RP_OP_COLLECT,
  RP_OP_COUNT
} RpOp;

// There are this many tags, MVars, and slots for continuations, thunks and threads.
enum { RP_SLOT_COUNT = 3 };

typedef struct RpTerm {
  RpOp op;
  unsigned n; // a slot, a number of layers or just a number
  struct RpTerm *subterms[2];
} RpTerm;

unsigned rp_count_subterms(RpOp op);

RpTerm *rp_term_new(RpArena *arena, RpOp op, unsigned n, RpTerm *first, RpTerm *second);

// A main module that reads programs from the file that is its argument, and runs them.
void rp_print_interpreter(GString *out);
// The input format of the interpreter.
void rp_print_encoded(GString *out, const GPtrArray *programs);
// A main module that contains and runs `programs`.
void rp_print_source(GString *out, const GPtrArray *programs);
