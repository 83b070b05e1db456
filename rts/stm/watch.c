#include "rts/stm/watch.h"

#include "rts/thread/wait.h"

// The entry of one thread in the `watches` queue of one variable.
typedef struct Watch {
  RpWaiter links;
  RpTVar *variable;
  RpThread *thread;
  struct Watch *sibling; // the next watch of the same thread
} Watch;

RpWord rp_watch_logged_variables(RpCap *cap) {
  static const RpInfo info = RP_RECORD_INFO(Watch, 5);
  Watch *watches = nullptr;
  for (const RpLogEntry *entry = cap->transaction.start; entry < cap->transaction.top; entry++) {
    RpQueue *queue = &entry->variable->watches;
    if (queue->last && ((Watch *)queue->last)->thread == cap->thread)
      continue;
    Watch *watch = rp_allocate_small(cap, RP_WORDS_OF(Watch));
    *watch = (Watch){{.info = &info}, entry->variable, cap->thread, watches};
    rp_enqueue(cap, queue, &watch->links);
    watches = watch;
  }
  return (RpWord)watches;
}

void rp_stop_watching(RpCap *cap, RpThread *thread) {
  RpWaitFrame *frame = rp_get_wait_frame(thread);
  for (Watch *watch = (Watch *)frame->object; watch; watch = watch->sibling)
    rp_remove_from_queue(cap, &watch->variable->watches, &watch->links);
  frame->object = 0;
}

RP_SLOW_PATH void rp_wake_watchers(RpCap *cap, RpTVar *variable) {
  RpLock *lock = rp_lock_wait(cap, RP_WATCH_LOCK);
  while (variable->watches.first) {
    RpThread *thread = ((Watch *)variable->watches.first)->thread;
    rp_stop_watching(cap, thread);
    rp_make_runnable(cap, thread);
  }
  rp_unlock_wait(lock);
}
