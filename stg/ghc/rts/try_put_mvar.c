// hs_try_putmvar, which any OS thread may call. It queues a request, and posts a signal whose
// action is TryPutMVar.stg.
#include <pthread.h>
#include <stdlib.h>

#include "reprise/signal.h"
#include "rts/base/task.h"
#include "rts/foreign/export.h"
#include "stg/ghc/rts/process.h"

// glibc reserves this real-time signal, so no program has a handler for it.
enum { REQUEST_SIGNAL = 32 };

typedef struct Request {
  struct Request *next;
  void *mvar; // a stable pointer
} Request;

static struct {
  pthread_mutex_t lock;
  Request *first;
} queue = {.lock = PTHREAD_MUTEX_INITIALIZER};

void rp_ghc_serve_put_requests(void);

void rp_ghc_accept_put_requests(RpCap *cap) {
  rp_set_signal_action(cap, REQUEST_SIGNAL,
                       rp_find_export((const void *)rp_ghc_serve_put_requests)->function);
}

void *rp_ghc_take_put_request(void) {
  pthread_mutex_lock(&queue.lock);
  Request *request = queue.first;
  if (request)
    queue.first = request->next;
  pthread_mutex_unlock(&queue.lock);
  void *mvar = request ? request->mvar : nullptr;
  free(request);
  return mvar;
}

void hs_try_putmvar([[maybe_unused]] int capability, void *mvar) {
  Request *request = rp_ghc_allocated(malloc(sizeof *request));
  pthread_mutex_lock(&queue.lock);
  *request = (Request){queue.first, mvar};
  queue.first = request;
  pthread_mutex_unlock(&queue.lock);

  const RpTask *task = rp_get_current_task();
  if (task && task->status.is_in_safe_call)
    rp_ghc_serve_put_requests();
  else
    rp_ghc_post_signal(REQUEST_SIGNAL);
}
