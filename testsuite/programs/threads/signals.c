#include <signal.h>
#include <sys/time.h>

#include "reprise/signal.h"

static RpCap *capability;

static void post_signal(int signal_number) {
  rp_post_signal(capability, signal_number);
}

void post_when_raised(int signal_number) {
  capability = rp_get_current_capability();
  sigaction(signal_number, &(struct sigaction){.sa_handler = post_signal}, NULL);
}

void alarm_soon(void) {
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
}

// A test that runs in the background inherits an ignored SIGINT.
__attribute__((constructor)) static void reset_sigint_action(void) {
  sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}
