#include "rts/thread/blackhole.h"

#include "reprise/eval/eval.h"
#include "rts/control/raise.h"
#include "rts/heap/ownership.h"
#include "rts/heap/update.h"
#include "rts/stack/walk.h"
#include "rts/thread/wait.h"

// Most thunks are cheap, so another capability is likely to finish this soon.
enum { SPIN_ATTEMPTS = 64 };

static bool is_evaluating(RpCap *cap, RpWord thunk) {
  RpWalk walk = rp_walk_stack(cap);
  const RpWord *frame;
  while ((frame = rp_walk_next(&walk)))
    if (rp_get_frame_info(frame)->kind == RP_UPDATE_FRAME &&
        (RpWord)((const RpUpdateFrame *)frame)->thunk == thunk)
      break;
  rp_walk_end(&walk);
  return frame;
}

static bool is_updated_soon(RpCap *cap, RpWord blackhole) {
  for (unsigned attempt_count = 0; cap->is_parallel && attempt_count < SPIN_ATTEMPTS;
       rp_back_off(cap, &attempt_count))
    if (rp_is_indirection(blackhole))
      return true;
  return false;
}

// The caller holds the lock of `blackhole`. Returns NULL if its update has begun.
static RpWaitQueue *get_wait_queue(RpCap *cap, RpThunk *blackhole) {
  const RpInfo *info = &rp_blackhole_info;
  if (!__atomic_compare_exchange_n(&blackhole->info, &info, &rp_awaited_blackhole_info, false,
                                   __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
    return info == &rp_awaited_blackhole_info ? (RpWaitQueue *)blackhole->payload : nullptr;
  RpWaitQueue *queue = rp_wait_queue_new(cap, (RpWord)blackhole);
  RP_STORE_RELAXED(blackhole->payload, (RpWord)queue);
  rp_apply_write_barrier(cap, &blackhole->payload, 0, (RpWord)queue);
  if (!cap->is_parallel) {
    rp_get_scheduler(cap)->awaited_blackhole_count++;
    cap->fast_updates.size_bytes = 0;
  }
  return queue;
}

static RP_CODE(evaluate_blackhole) {
  RP_JUMP(rp_evaluate, ((RpWaitQueue *)r0)->blackhole);
}

RP_DEFINE_WAIT_FRAME(waiting_info, evaluate_blackhole, "pw");

RP_CODE(rp_wait_for_blackhole) {
  RP_SAVE();
  if (is_updated_soon(cap, r0))
    RP_ENTER(r0);
  if (is_evaluating(cap, r0))
    RP_JUMP(rp_raise_error, RP_ERROR_NON_TERMINATION);
  if (cap->is_parallel && !rp_share_object(cap, r0))
    RP_JUMP(rp_retry_evaluation, r0);
  rp_push_wait_frame(cap, &waiting_info, 0, 0);
  RpLock *lock = rp_lock_object(cap, (void *)r0);
  RpWaitQueue *queue = get_wait_queue(cap, (RpThunk *)r0);
  if (!queue) {
    rp_unlock_wait(lock);
    cap->sp += RP_WORDS_OF(RpWaitFrame);
    RP_LOAD();
    RP_JUMP(rp_retry_evaluation, r0);
  }
  ((RpWaitFrame *)cap->sp)->object = (RpWord)queue;
  bool is_interrupted = rp_is_interrupted(cap) && cap->mask == RP_UNMASKED;
  if (!is_interrupted)
    rp_enqueue(cap, &queue->waiters, &rp_block_thread(cap, RP_THREAD_ON_BLACKHOLE)->links);
  rp_unlock_wait(lock);
  RP_JUMP(is_interrupted ? rp_interrupt_operation : rp_run_next_thread, RP_UNSET);
}

void rp_update_awaited_blackhole(RpCap *cap, RpThunk *blackhole, RpWord value) {
  RpLock *lock = rp_lock_object(cap, blackhole);
  RpQueue *waiters = &((RpWaitQueue *)blackhole->payload)->waiters;
  rp_write_indirection(cap, blackhole, value);
  while (waiters->last) {
    RpThread *thread = (RpThread *)waiters->last;
    rp_remove_from_queue(cap, waiters, &thread->links);
    if (rp_assign_capability(cap, thread))
      rp_prepend_to_run_queue(cap, thread);
  }
  rp_unlock_wait(lock);
  if (!cap->is_parallel && --rp_get_scheduler(cap)->awaited_blackhole_count == 0)
    cap->fast_updates = cap->young;
}
