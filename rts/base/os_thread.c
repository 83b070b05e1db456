#include "rts/base/os_thread.h"

#include <errno.h>
#include <signal.h>

enum { STACK_BYTES = 256 << 10 };

int rp_create_os_thread(pthread_t *thread, void *(*body)(void *), void *argument) {
  sigset_t all_signals;
  sigset_t saved_mask;
  sigfillset(&all_signals);
  pthread_sigmask(SIG_SETMASK, &all_signals, &saved_mask);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  int error = pthread_create(thread, &attributes, body, argument);
  // The stack also holds the program's thread-local variables, which may not fit.
  if (error == EINVAL)
    error = pthread_create(thread, nullptr, body, argument);
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &saved_mask, nullptr);
  return error;
}
