// The reference machine's threads. They run in turn until they yield, block or end. A blocked
// thread keeps on top the frame that asked for its operation.
#include "testsuite/model/machine.h"

RpModelThread *rp_model_fork(RpMachine *machine, RpModelMask mask, RpFrame start) {
  if (machine->thread_count == RP_MODEL_MAX_THREADS) {
    machine->fuel = -1;
    return nullptr;
  }
  RpModelThread *thread = &machine->threads[machine->thread_count++];
  thread->mask = mask;
  rp_model_push(machine, thread, start);
  g_queue_push_tail(&machine->runnable, thread);
  return thread;
}

static void make_runnable(RpMachine *machine, RpModelThread *thread) {
  g_queue_remove(thread->wait_queue, thread);
  thread->state = RP_RUNNABLE;
  g_queue_push_tail(&machine->runnable, thread);
}

// Wakes the first thread in the queue from a put or a throw, and returns its value or exception.
static unsigned wake_sender(RpMachine *machine, GQueue *queue) {
  RpModelThread *sender = g_queue_peek_head(queue);
  RpFrame frame = rp_model_pop(sender);
  rp_model_push(machine, sender, rp_model_make_subterm_frame(frame.term, 0, frame.scope));
  make_runnable(machine, sender);
  return frame.scope.x;
}

void rp_model_finish(RpMachine *machine, RpModelThread *thread, RpModelState state) {
  thread->state = state;
  g_queue_remove(&machine->runnable, thread);
  while (thread->throwers.length)
    wake_sender(machine, &thread->throwers);
}

void rp_model_deliver(RpMachine *machine, RpModelThread *thread) {
  rp_model_raise(machine, thread, wake_sender(machine, &thread->throwers), true);
}

static void block_thread(RpMachine *machine, RpModelThread *thread, RpFrame frame,
                         RpModelState state, GQueue *queue) {
  rp_model_push(machine, thread, frame);
  if (thread->throwers.length && thread->mask != RP_MASKED_FULLY) {
    rp_model_deliver(machine, thread);
    return;
  }
  g_queue_remove(&machine->runnable, thread);
  g_queue_push_tail(queue, thread);
  thread->wait_queue = queue;
  thread->state = state;
}

void rp_model_take(RpMachine *machine, RpModelThread *thread, RpFrame frame) {
  RpModelMVar *mvar = &machine->mvars[frame.term->n];
  if (!mvar->full) {
    block_thread(machine, thread, frame, RP_ON_MVAR, &mvar->waiters);
    return;
  }
  rp_model_push(machine, thread, (RpFrame){RP_RETURN, .n = mvar->value});
  mvar->full = mvar->waiters.length;
  if (mvar->full)
    mvar->value = wake_sender(machine, &mvar->waiters);
}

void rp_model_put(RpMachine *machine, RpModelThread *thread, RpFrame frame) {
  RpModelMVar *mvar = &machine->mvars[frame.term->n];
  if (mvar->full) {
    block_thread(machine, thread, frame, RP_ON_MVAR, &mvar->waiters);
    return;
  }
  rp_model_push(machine, thread, rp_model_make_subterm_frame(frame.term, 0, frame.scope));
  RpModelThread *taker = g_queue_peek_head(&mvar->waiters);
  if (taker) {
    rp_model_pop(taker);
    rp_model_push(machine, taker, (RpFrame){RP_RETURN, .n = frame.scope.x});
    make_runnable(machine, taker);
  } else {
    *mvar = (RpModelMVar){.full = true, .value = frame.scope.x};
  }
}

void rp_model_throw(RpMachine *machine, RpModelThread *thread, RpFrame frame) {
  RpModelThread *target = frame.target;
  bool finished = target->state >= RP_RETURNED;
  bool blocked = !finished && target->state != RP_RUNNABLE;
  bool is_interruptible = target->mask == RP_UNMASKED || (target->mask == RP_MASKED && blocked);
  if (!finished && !is_interruptible && target != thread) {
    block_thread(machine, thread, frame, RP_THROWING, &target->throwers);
    return;
  }
  rp_model_push(machine, thread, rp_model_make_subterm_frame(frame.term, 0, frame.scope));
  if (blocked)
    make_runnable(machine, target);
  if (!finished)
    rp_model_raise(machine, target, frame.scope.x, true);
}
