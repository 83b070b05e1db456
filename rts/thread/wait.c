#include "rts/thread/wait.h"

#include "rts/stm/watch.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/sleep.h"

static RP_CODE(return_nothing) {
  sp += RP_WORDS_OF(RpWaitFrame);
  RP_RETURN_NOTHING();
}

static RP_CODE(return_stored_value) {
  RpWord value = ((RpWaitFrame *)sp)->object;
  sp += RP_WORDS_OF(RpWaitFrame);
  RP_RETURN(value);
}

const RpInfo rp_done_frame_info = RP_FRAME_INFO(return_nothing, "ww", "");
const RpInfo rp_done_with_value_frame_info = RP_FRAME_INFO(return_stored_value, "pw", "");

RP_CODE(rp_interrupt_operation) {
  rp_deliver_pending_exception(cap);
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}

RP_CODE(rp_retry_operation) {
  RP_LOAD();
  RP_RETURN_NOTHING();
}

void rp_cancel_wait(RpCap *cap, RpThread *thread) {
  void *object = rp_untag(rp_get_wait_frame(thread)->object);
  switch (thread->state) {
  case RP_THREAD_SLEEPING:
    rp_remove_from_timer_heap(cap, thread);
    break;
  case RP_THREAD_ON_STM:
    rp_stop_watching(cap, thread);
    break;
  case RP_THREAD_THROWING:
    rp_remove_from_queue(cap, &((RpThread *)object)->throwers, &thread->links);
    rp_refresh_pending_exception(object);
    break;
  case RP_THREAD_ON_READ:
  case RP_THREAD_ON_WRITE:
    rp_add_io_waiters(&rp_get_scheduler(cap)->io, -1);
    [[fallthrough]];
  default:
    rp_remove_from_queue(cap, &((RpWaitQueue *)object)->waiters, &thread->links);
  }
}

bool rp_take_if_blocked(RpCap *cap, RpThread *thread) {
  if (!rp_thread_is_blocked(thread))
    return false;
  rp_cancel_wait(cap, thread);
  rp_set_thread_state(thread, RP_THREAD_RUNNABLE);
  RP_STORE_RELAXED(thread->capability, cap->index);
  return true;
}
