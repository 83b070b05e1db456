#include "rts/thread/signal.h"

#include <signal.h>

#include "rts/thread/async.h"
#include "rts/thread/switch.h"

static bool is_signal(int signal_number) {
  return signal_number >= 1 && signal_number <= RP_LAST_SIGNAL;
}

void rp_set_signal_action(RpCap *cap, int signal_number, RpWord action) {
  if (is_signal(signal_number))
    RP_STORE_RELEASE(rp_get_scheduler(cap)->signals.actions[signal_number - 1], action);
}

void rp_post_signal(RpCap *cap, int signal_number) {
  if (!is_signal(signal_number))
    return;
  RpScheduler *scheduler = rp_get_scheduler(cap);
  __atomic_fetch_or(&scheduler->signals.posted, (uint64_t)1 << (signal_number - 1),
                    __ATOMIC_SEQ_CST);
  rp_request_safepoint(cap, RP_REQUEST_SCHEDULER);
  rp_interrupt_await(&scheduler->io);
}

bool rp_signal_is_posted(const RpSignals *signals) {
  return __atomic_load_n(&signals->posted, __ATOMIC_SEQ_CST);
}

bool rp_has_signal_action(const RpSignals *signals) {
  for (size_t i = 0; i < RP_LAST_SIGNAL; i++)
    if (RP_LOAD_RELAXED(signals->actions[i]))
      return true;
  return false;
}

void rp_start_signal_threads(RpCap *cap) {
  RpSignals *signals = &rp_get_scheduler(cap)->signals;
  if (!rp_signal_is_posted(signals))
    return;
  uint64_t posted = __atomic_exchange_n(&signals->posted, 0, __ATOMIC_SEQ_CST);
  for (; posted; posted &= posted - 1) {
    int index = __builtin_ctzll(posted);
    RpWord action = RP_LOAD_ACQUIRE(signals->actions[index]);
    if (action)
      rp_fork_thread(cap, action);
    else if (index + 1 == SIGINT)
      rp_interrupt_main_thread(cap, RP_ERROR_USER_INTERRUPT);
  }
}

// Global, because a signal handler has no context argument.
static RpCap *sigint_capability;

static void post_sigint(int signal_number) {
  RpCap *cap = __atomic_load_n(&sigint_capability, __ATOMIC_SEQ_CST);
  if (cap)
    rp_post_signal(cap, signal_number);
}

// SA_RESTART is not set, so that a program that is blocked in a system call reaches a safepoint.
void rp_set_sigint_target(RpCap *cap) {
  __atomic_store_n(&sigint_capability, cap, __ATOMIC_SEQ_CST);
  struct sigaction current;
  sigaction(SIGINT, nullptr, &current);
  if (current.sa_handler != (cap ? SIG_DFL : post_sigint))
    return;
  struct sigaction action = {.sa_handler = cap ? post_sigint : SIG_DFL, .sa_flags = SA_RESETHAND};
  sigaction(SIGINT, &action, nullptr);
}
