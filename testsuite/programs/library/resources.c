#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

static volatile sig_atomic_t signal_count;

static void count_signal([[maybe_unused]] int signal_number) {
  signal_count++;
}

int get_signal_count(void) {
  return signal_count;
}

// The handler lacks SA_RESTART, so each signal makes a blocked system call fail with EINTR.
void set_signal_interval(int microseconds) {
  struct sigaction action = {.sa_handler = count_signal};
  struct itimerval timer = {{.tv_usec = microseconds}, {.tv_usec = microseconds}};
  if (sigaction(SIGALRM, &action, nullptr) < 0 || setitimer(ITIMER_REAL, &timer, nullptr) < 0)
    abort();
}

void limit_descriptors(int count) {
  if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){count, count}) < 0)
    abort();
}

// A zombie counts as a child.
int has_children(void) {
  siginfo_t info;
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}
