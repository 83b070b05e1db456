// The reference machine's masks, continuations, exceptions and thunks.
#include "testsuite/model/machine.h"

static RpFrame *link_copy(RpMachine *machine, RpFrame frame, RpFrame *next) {
  machine->fuel--;
  frame.next = next;
  return rp_arena_copy(machine->arena, &frame, sizeof frame);
}

void rp_model_push(RpMachine *machine, RpModelThread *thread, RpFrame frame) {
  thread->top = link_copy(machine, frame, thread->top);
}

// However a mask frame leaves the stack, it restores the mask.
RpFrame rp_model_pop(RpModelThread *thread) {
  RpFrame frame = *thread->top;
  thread->top = frame.next;
  if (frame.kind == RP_RESTORE_MASK)
    thread->mask = frame.n;
  return frame;
}

const RpFrame *rp_model_find_frame(RpMachine *machine, const RpModelThread *thread,
                                   RpFrameKind kind, unsigned tag) {
  const RpFrame *frame = thread->top;
  for (; frame && (frame->kind != kind || frame->n != tag); frame = frame->next)
    machine->fuel--;
  return frame;
}

// As in GHC, a change to or from unmasked that undoes the top frame pops it.
void rp_model_set_mask(RpMachine *machine, RpModelThread *thread, RpModelMask mask) {
  if (mask == thread->mask)
    return;
  const RpFrame *top = thread->top;
  if (top && top->kind == RP_RESTORE_MASK && top->n == mask &&
      (mask == RP_UNMASKED || thread->mask == RP_UNMASKED))
    rp_model_pop(thread);
  else
    rp_model_push(machine, thread, (RpFrame){RP_RESTORE_MASK, .n = thread->mask});
  thread->mask = mask;
}

static RpModelContinuation *pop_frames_above(RpMachine *machine, RpModelThread *thread,
                                             const RpFrame *end) {
  RpModelContinuation *k = RP_NEW(machine->arena, RpModelContinuation, 1);
  k->mask = thread->mask;
  while (thread->top != end)
    k->oldest = link_copy(machine, rp_model_pop(thread), k->oldest);
  return k;
}

bool rp_model_can_reach(const RpModelThread *thread, const RpFrame *prompt) {
  const RpFrame *frame = thread->top;
  while (frame != prompt && frame->kind != RP_UPDATE)
    frame = frame->next;
  return prompt && frame == prompt;
}

RpModelContinuation *rp_model_capture(RpMachine *machine, RpModelThread *thread, unsigned tag) {
  const RpFrame *prompt = rp_model_find_frame(machine, thread, RP_PROMPT, tag);
  if (rp_model_can_reach(thread, prompt))
    return pop_frames_above(machine, thread, prompt);
  rp_model_push(machine, thread,
                (RpFrame){RP_RAISE, .n = prompt ? RP_UPDATE_BARRIER : RP_NO_PROMPT});
  return nullptr;
}

static void reinstate_frames(RpMachine *machine, RpModelThread *thread,
                             const RpModelContinuation *k) {
  bool has_mask_frame = false;
  for (const RpFrame *frame = k->oldest; frame; frame = frame->next) {
    rp_model_push(machine, thread, *frame);
    if (frame->kind == RP_RESTORE_MASK && !has_mask_frame) {
      has_mask_frame = true;
      thread->top->n = thread->mask;
      thread->mask = k->mask;
    }
  }
}

void rp_model_resume(RpMachine *machine, RpModelThread *thread, RpModelContinuation *k,
                     bool consume, RpFrame next) {
  if (k->consumed) {
    rp_model_push(machine, thread, (RpFrame){RP_RAISE, .n = RP_CONSUMED});
    return;
  }
  k->consumed = consume;
  if (k->reinstates_reset)
    rp_model_push(machine, thread, (RpFrame){RP_PROMPT, .n = RP_RESET_TAG});
  reinstate_frames(machine, thread, k);
  rp_model_push(machine, thread, next);
}

void rp_model_update(RpMachine *machine, RpModelThunk *thunk, RpFrame outcome) {
  *thunk = (RpModelThunk){.work = RP_NEW(machine->arena, RpModelContinuation, 1)};
  thunk->work->oldest = link_copy(machine, outcome, nullptr);
}

RpModelThunk *rp_model_new_thunk(RpMachine *machine, RpFrame work) {
  RpModelThunk *thunk = RP_NEW(machine->arena, RpModelThunk, 1);
  rp_model_update(machine, thunk, work);
  return thunk;
}

void rp_model_force(RpMachine *machine, RpModelThread *thread, RpModelThunk *thunk) {
  if (thunk->owner == thread) {
    rp_model_push(machine, thread, (RpFrame){RP_RAISE, .n = RP_NON_TERMINATION});
  } else if (thunk->owner) {
    machine->fuel = -1; // when a thread that waits for a thunk wakes is not specified
  } else {
    thunk->owner = thread;
    rp_model_push(machine, thread, (RpFrame){RP_UPDATE, .thunk = thunk});
    reinstate_frames(machine, thread, thunk->work);
  }
}

// Returns whether there is a catch frame, which is then on top.
static bool unwind_stack(RpMachine *machine, RpModelThread *thread, unsigned exception,
                         bool asynchronous) {
  for (;;) {
    const RpFrame *end = thread->top;
    while (end && end->kind != RP_CATCH && end->kind != RP_UPDATE)
      end = end->next;
    RpModelContinuation *interrupted = pop_frames_above(machine, thread, end);
    if (!end || end->kind == RP_CATCH)
      return end;
    RpModelThunk *thunk = rp_model_pop(thread).thunk;
    if (asynchronous) {
      *thunk = (RpModelThunk){.work = interrupted};
      rp_model_push(machine, thread, (RpFrame){RP_FORCE, .thunk = thunk});
    } else {
      rp_model_update(machine, thunk, (RpFrame){RP_RAISE, .n = exception});
    }
  }
}

void rp_model_raise(RpMachine *machine, RpModelThread *thread, unsigned exception,
                    bool asynchronous) {
  if (!unwind_stack(machine, thread, exception, asynchronous)) {
    rp_model_finish(machine, thread, RP_DIED);
    return;
  }
  RpFrame catch = rp_model_pop(thread);
  if (thread->mask == RP_UNMASKED)
    rp_model_set_mask(machine, thread, RP_MASKED);
  rp_model_push(
      machine, thread,
      (RpFrame){RP_TRACE_VALUE, exception, catch.term->subterms[1], .scope = catch.scope});
}
