// Note [Base's first signal handler]
// A program's first handler request always comes from base, to turn SIGINT into UserInterrupt.
// Reprise's runtime does that itself, so the request is only recorded. A program whose main
// function is in C makes no such request.
#include <stdatomic.h>
#include <stdlib.h>

#include "reprise/signal.h"
#include "rts/base/base.h"
#include "stg/ghc/rts/process.h"

// GHC's rts/Signals.h.
enum {
  ACTION_DEFAULT = -1,
  ACTION_IGNORE = -2,
  ACTION_ERROR = -3,
  ACTION_CATCH = -4,
  ACTION_CATCH_ONCE = -5
};

// System.Posix.Signals sets this, to ask for SA_NOCLDSTOP.
long nocldstop;

// A handler may run on any OS thread, so it cannot find these through the current capability.
static RpCap *signal_capability;
static struct {
  atomic_flag is_locked;
  siginfo_t information;
} newest_signals[NSIG];

// `signal` must be blocked on this OS thread, or its handler could wait for the lock forever.
static void copy_information(int signal, siginfo_t *target, const siginfo_t *source) {
  while (atomic_flag_test_and_set(&newest_signals[signal].is_locked)) {
  }
  *target = *source;
  atomic_flag_clear(&newest_signals[signal].is_locked);
}

void rp_ghc_post_signal(int signal) {
  RpCap *cap = __atomic_load_n(&signal_capability, __ATOMIC_SEQ_CST);
  if (cap)
    rp_post_signal(cap, signal);
}

static void handle_signal(int signal, siginfo_t *information, [[maybe_unused]] void *context) {
  copy_information(signal, &newest_signals[signal].information, information);
  rp_ghc_post_signal(signal);
}

static void handle_sigpipe([[maybe_unused]] int signal) {}

void rp_ghc_start_signals(RpCap *cap) {
  __atomic_store_n(&signal_capability, cap, __ATOMIC_SEQ_CST);
  // Unlike SIG_IGN, a handler is not inherited by the programs that this one starts.
  if (cap->runtime->options.installs_signal_handlers)
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = handle_sigpipe}, nullptr);
}

void rp_ghc_stop_signals(void) {
  __atomic_store_n(&signal_capability, nullptr, __ATOMIC_SEQ_CST);
}

sigset_t rp_ghc_block_signal(int signal) {
  sigset_t blocked;
  sigset_t saved_mask;
  sigemptyset(&blocked);
  sigaddset(&blocked, signal);
  sigprocmask(SIG_BLOCK, &blocked, &saved_mask);
  return saved_mask;
}

// The process package calls the next two around fork, within one foreign call.
static thread_local sigset_t mask_before_blocking;

void blockUserSignals(void) {
  sigset_t caught;
  sigemptyset(&caught);
  for (int signal = 1; signal < NSIG; signal++) {
    struct sigaction current_action;
    if (sigaction(signal, nullptr, &current_action) == 0 &&
        current_action.sa_sigaction == handle_signal)
      sigaddset(&caught, signal);
  }
  sigprocmask(SIG_BLOCK, &caught, &mask_before_blocking);
}

void unblockUserSignals(void) {
  sigprocmask(SIG_SETMASK, &mask_before_blocking, nullptr);
}

void rp_ghc_expect_top_handler(RpGhcProcess *process) {
  process->expects_top_handler = true;
}

static bool is_catch_action(int action) {
  return action == ACTION_CATCH || action == ACTION_CATCH_ONCE;
}

int rp_ghc_signal_runs_haskell(const RpGhcProcess *process, int action) {
  return !process->expects_top_handler && is_catch_action(action);
}

static bool install_action(int signal, int action, const sigset_t *mask) {
  struct sigaction new_action = {.sa_handler = action == ACTION_IGNORE ? SIG_IGN : SIG_DFL};
  if (is_catch_action(action)) {
    new_action.sa_sigaction = handle_signal;
    new_action.sa_flags = SA_SIGINFO | (action == ACTION_CATCH_ONCE ? (int)SA_RESETHAND : 0);
  }
  if (signal == SIGCHLD && nocldstop)
    new_action.sa_flags |= SA_NOCLDSTOP;
  if (mask)
    new_action.sa_mask = *mask;
  return sigaction(signal, &new_action, nullptr) == 0;
}

int rp_ghc_signal_install(RpGhcProcess *process, int signal, int action, const sigset_t *mask) {
  if (signal <= 0 || signal >= NSIG ||
      (!process->expects_top_handler && !install_action(signal, action, mask)))
    return ACTION_ERROR;
  process->expects_top_handler = false;
  int previous = atomic_exchange(&process->signal_actions[signal], action);
  return previous ? previous : ACTION_DEFAULT;
}

siginfo_t *rp_ghc_signal_information(int signal) {
  siginfo_t *information = rp_ghc_allocated(malloc(sizeof *information));
  sigset_t saved_mask = rp_ghc_block_signal(signal);
  copy_information(signal, information, &newest_signals[signal].information);
  sigprocmask(SIG_SETMASK, &saved_mask, nullptr);
  return information;
}

void rp_ghc_set_exit_signal(int signal) {
  rp_get_current_capability()->runtime->exit_signal = signal;
}
