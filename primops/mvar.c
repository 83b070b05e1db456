// MVars. They are fair, because the thread that fills or empties an MVar also completes the
// operation of its first waiter.
#include "reprise/thread/concurrent.h"
#include "rts/thread/wait.h"

RP_INLINE RpMVar *as_mvar(RpWord pointer) {
  return rp_untag_other(pointer);
}

// `mvar` has just been emptied, and has waiters.
static void complete_first_put(RpCap *cap, RpMVar *mvar) {
  RpThread *putter = rp_dequeue_thread(cap, &mvar->waiters);
  rp_write(cap, &mvar->value, rp_get_wait_frame(putter)->operand);
  rp_wake_thread(cap, putter);
}

// `mvar` is empty, and has waiters. Wakes the readers and the first taker with `value`, or stores
// `value` if there is no taker.
static void deliver_to_waiters(RpCap *cap, RpMVar *mvar, RpWord value) {
  do {
    RpThread *waiter = rp_dequeue_thread(cap, &mvar->waiters);
    bool is_taker = waiter->state == RP_THREAD_ON_MVAR;
    rp_wake_thread_with_value(cap, waiter, value);
    if (is_taker)
      return;
  } while (mvar->waiters.first);
  rp_write(cap, &mvar->value, value);
}

// The next two functions are called under the lock of `mvar`. This one returns 0 if it is empty.
RP_INLINE RpWord try_take(RpCap *cap, RpMVar *mvar) {
  RpWord value = mvar->value;
  mvar->value = 0;
  if (value && mvar->waiters.first)
    complete_first_put(cap, mvar);
  return value;
}

RP_INLINE bool try_put(RpCap *cap, RpMVar *mvar, RpWord value) {
  const RpThread *first = (RpThread *)mvar->waiters.first;
  if (mvar->value)
    return false;
  if (!first)
    rp_write(cap, &mvar->value, value);
  else if (first->state == RP_THREAD_ON_MVAR)
    rp_wake_thread_with_value(cap, rp_dequeue_thread(cap, &mvar->waiters), value);
  else
    deliver_to_waiters(cap, mvar, value);
  return true;
}

static RpWord try_read(RpCap *cap, const RpMVar *mvar) {
  RpLock *lock = rp_lock_object(cap, mvar);
  RpWord value = mvar->value;
  rp_unlock_wait(lock);
  return value;
}

RpWord rp_prim_is_empty_mvar(RpCap *cap, RpWord mvar) {
  return !try_read(cap, as_mvar(mvar));
}

void rp_prim_try_read_mvar(RpCap *cap, RpWord mvar, RpWord *full, RpWord *value) {
  RpWord contents = try_read(cap, as_mvar(mvar));
  *full = contents != 0;
  *value = contents ?: mvar;
}

void rp_prim_try_take_mvar(RpCap *cap, RpWord mvar, RpWord *full, RpWord *value) {
  RpLock *lock = rp_lock_object(cap, as_mvar(mvar));
  RpWord contents = try_take(cap, as_mvar(mvar));
  rp_unlock_wait(lock);
  *full = contents != 0;
  *value = contents ?: mvar;
}

RpWord rp_prim_try_put_mvar(RpCap *cap, RpWord mvar, RpWord value) {
  RpLock *lock = rp_lock_object(cap, as_mvar(mvar));
  bool succeeded = try_put(cap, as_mvar(mvar), value);
  rp_unlock_wait(lock);
  return succeeded;
}

static_assert(offsetof(RpMVar, waiters) == offsetof(RpWaitQueue, waiters),
              "rp_cancel_wait finds the waiters of an MVar and of a wait queue at one offset");

const RpInfo rp_mvar_info = {
    .size_words = RP_WORDS_OF(RpMVar), .pointer_count = 3, .kind = RP_MVAR, .name = "an MVar"};

RP_CODE(rp_prim_take_mvar);
RP_CODE(rp_prim_read_mvar);
RP_CODE(rp_prim_put_mvar);

RP_DEFINE_WAIT_FRAME(taking_info, rp_prim_take_mvar, "pw");
RP_DEFINE_WAIT_FRAME(reading_info, rp_prim_read_mvar, "pw");
RP_DEFINE_WAIT_FRAME(putting_info, rp_prim_put_mvar, "pp");

// The operation of the wait frame `info` on `mvar` cannot proceed, unless another capability has
// changed the MVar meanwhile. Returns the code to jump to.
RP_INLINE RpCode *block_on_mvar(RpCap *cap, const RpInfo *info, RpWord pointer, RpWord operand,
                                bool is_parallel) {
  RpMVar *mvar = as_mvar(pointer);
  rp_push_wait_frame(cap, info, pointer, operand);
  RpLock *lock = is_parallel ? rp_lock_object(cap, mvar) : nullptr;
  RpCode *next = rp_run_next_thread;
  if (is_parallel && (mvar->value != 0) != (info == &putting_info))
    next = rp_retry_operation;
  else if (rp_is_interrupted(cap))
    next = rp_interrupt_operation;
  else if (info == &reading_info)
    rp_enqueue_first(cap, &mvar->waiters, &rp_block_thread(cap, RP_THREAD_READING_MVAR)->links);
  else
    rp_enqueue(cap, &mvar->waiters, &rp_block_thread(cap, RP_THREAD_ON_MVAR)->links);
  rp_unlock_wait(lock);
  return next;
}

// r0 is the MVar, r1 the operand, and r2 the info table of the wait frame.
static RP_CODE(block_alone) {
  RP_SAVE();
  RP_JUMP(block_on_mvar(cap, (const RpInfo *)r2, r0, r1, false), RP_UNSET);
}

// Any blocking operation with several capabilities. It has the registers of block_alone.
static __attribute__((noinline)) RP_CODE(run_in_parallel) {
  const RpInfo *info = (const RpInfo *)r2;
  RpMVar *mvar = as_mvar(r0);
  RpLock *lock = rp_lock_object(cap, mvar);
  RpWord result = info == &taking_info    ? try_take(cap, mvar)
                  : info == &putting_info ? try_put(cap, mvar, r1)
                                          : mvar->value;
  rp_unlock_wait(lock);
  if (result)
    RP_RETURN(result);
  RP_SAVE();
  RP_JUMP(block_on_mvar(cap, info, r0, r1, true), RP_UNSET);
}

RP_CODE(rp_prim_take_mvar) {
  if (RP_UNLIKELY(cap->is_parallel))
    RP_JUMP(run_in_parallel, r0, 0, (RpWord)&taking_info);
  if (!as_mvar(r0)->value)
    RP_JUMP(block_alone, r0, 0, (RpWord)&taking_info);
  RpWord value = try_take(cap, as_mvar(r0));
  RP_RETURN(value);
}

RP_CODE(rp_prim_read_mvar) {
  if (RP_UNLIKELY(cap->is_parallel))
    RP_JUMP(run_in_parallel, r0, 0, (RpWord)&reading_info);
  if (!as_mvar(r0)->value)
    RP_JUMP(block_alone, r0, 0, (RpWord)&reading_info);
  RP_RETURN(as_mvar(r0)->value);
}

RP_CODE(rp_prim_put_mvar) {
  if (RP_UNLIKELY(cap->is_parallel))
    RP_JUMP(run_in_parallel, r0, r1, (RpWord)&putting_info);
  if (!try_put(cap, as_mvar(r0), r1))
    RP_JUMP(block_alone, r0, r1, (RpWord)&putting_info);
  RP_RETURN_NOTHING();
}
