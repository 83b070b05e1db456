// The reference machine. A stack is a plain list of frames, and what a thread does next is just its
// top frame. Nothing here knows of chunks, links, freezing or the collector.
#pragma once

#include "testsuite/model/program.h"

// Appends the program's trace as one line. Returns false, and appends nothing, if the program runs
// for too long, or if the order of its events is for the scheduler to choose.
bool rp_machine_run(const RpTerm *program, GString *trace);

// The rest is shared by machine.c, control.c and threads.c.

// These numbers show in traces: they are those of getMaskingState#, threadStatus# and World.stg.
typedef enum RpModelMask { RP_UNMASKED = 0, RP_MASKED_FULLY = 1, RP_MASKED = 3 } RpModelMask;
typedef enum RpModelState {
  RP_RUNNABLE = 0,
  RP_ON_MVAR = 1,
  RP_THROWING = 12,
  RP_RETURNED = 16,
  RP_DIED = 17
} RpModelState;
enum {
  RP_NO_PROMPT = 2000,
  RP_UPDATE_BARRIER = 2001,
  RP_CONSUMED = 2004,
  RP_NON_TERMINATION = 2005
};

enum { RP_RESET_TAG = RP_SLOT_COUNT, RP_MODEL_MAX_THREADS = 12 };

typedef struct RpModelContinuation RpModelContinuation;
typedef struct RpModelThunk RpModelThunk;
typedef struct RpModelThread RpModelThread;

typedef struct RpScope {
  unsigned x;
  RpModelContinuation *k;
  RpModelThunk *t;
  const struct RpFrame *h; // a RP_LAYERS frame, or NULL outside any `deep`
} RpScope;

typedef enum RpFrameKind {
  // What to do next. These are only ever on top.
  RP_EVALUATE,    // term, scope
  RP_LAYERS,      // term, scope, n: how many are left
  RP_TRACE_VALUE, // term, scope, n: traces n and then evaluates, or returns x if there is no term
  RP_RETURN,      // n
  RP_RAISE,       // n
  RP_FORCE,       // thunk
  RP_TAKE,        // term
  RP_PUT,         // term, scope
  RP_THROW,       // term, scope, target
  // What to do with a result.
  RP_ADD,          // term, scope
  RP_THEN,         // term, scope
  RP_PROMPT,       // n: the tag
  RP_CATCH,        // term, scope
  RP_MARK,         // n: the tag; scope
  RP_RESTORE_MASK, // n
  RP_UPDATE,       // thunk
} RpFrameKind;

typedef struct RpFrame {
  RpFrameKind kind;
  unsigned n;
  const RpTerm *term;
  RpScope scope;
  RpModelThunk *thunk;
  RpModelThread *target;
  struct RpFrame *next; // the older frame in a stack, and the newer in a continuation
} RpFrame;

struct RpModelContinuation {
  RpFrame *oldest;
  RpModelMask mask;
  bool reinstates_reset;
  bool consumed;
};

struct RpModelThunk {
  RpModelContinuation *work; // what forcing resumes: the start, the rest or just the outcome
  RpModelThread *owner;      // while it is being evaluated
};

struct RpModelThread {
  RpFrame *top;
  RpModelMask mask;
  RpModelState state;
  GQueue throwers;
  GQueue *wait_queue;
};

typedef struct RpModelMVar {
  bool full;
  unsigned value;
  GQueue waiters;
} RpModelMVar;

typedef struct RpMachine {
  RpArena *arena;
  GString *trace;
  long fuel;       // the program is discarded when this is negative
  GQueue runnable; // the first is running
  RpModelThread threads[RP_MODEL_MAX_THREADS];
  unsigned thread_count;
  RpModelThread *thread_slots[RP_SLOT_COUNT];
  RpModelContinuation *continuations[RP_SLOT_COUNT];
  RpModelThunk *thunks[RP_SLOT_COUNT];
  RpModelMVar mvars[RP_SLOT_COUNT];
} RpMachine;

// control.c
void rp_model_push(RpMachine *machine, RpModelThread *thread, RpFrame frame);
RpFrame rp_model_pop(RpModelThread *thread);
const RpFrame *rp_model_find_frame(RpMachine *machine, const RpModelThread *thread,
                                   RpFrameKind kind, unsigned tag);
void rp_model_set_mask(RpMachine *machine, RpModelThread *thread, RpModelMask mask);
bool rp_model_can_reach(const RpModelThread *thread, const RpFrame *prompt);
// Leaves the prompt on top. If it cannot be reached, raises an exception and returns NULL.
RpModelContinuation *rp_model_capture(RpMachine *machine, RpModelThread *thread, unsigned tag);
// Puts the frames back, with `next` on top.
void rp_model_resume(RpMachine *machine, RpModelThread *thread, RpModelContinuation *k,
                     bool consume, RpFrame next);
void rp_model_raise(RpMachine *machine, RpModelThread *thread, unsigned exception,
                    bool asynchronous);
RpModelThunk *rp_model_new_thunk(RpMachine *machine, RpFrame work);
void rp_model_update(RpMachine *machine, RpModelThunk *thunk, RpFrame outcome);
void rp_model_force(RpMachine *machine, RpModelThread *thread, RpModelThunk *thunk);

// threads.c
RpModelThread *rp_model_fork(RpMachine *machine, RpModelMask mask, RpFrame start);
void rp_model_finish(RpMachine *machine, RpModelThread *thread, RpModelState state);
// Raises the first exception that is waiting for the thread.
void rp_model_deliver(RpMachine *machine, RpModelThread *thread);
// Each takes the frame that asks for it, which has been popped.
void rp_model_take(RpMachine *machine, RpModelThread *thread, RpFrame frame);
void rp_model_put(RpMachine *machine, RpModelThread *thread, RpFrame frame);
void rp_model_throw(RpMachine *machine, RpModelThread *thread, RpFrame frame);

static inline RpFrame rp_model_make_subterm_frame(const RpTerm *term, unsigned subterm_index,
                                                  RpScope scope) {
  return (RpFrame){RP_EVALUATE, .term = term->subterms[subterm_index], .scope = scope};
}
