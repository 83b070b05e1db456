#include "stg/driver/launch.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stg/util/strings.h"

enum { INTERRUPT_GRACE_NS = 250 * 1000 * 1000, EXIT_CANNOT_START = 126 };

GPtrArray *rp_make_program_argv(const char *file, const char *runtime_option,
                                char *const *arguments) {
  char *name = g_path_get_basename(file);
  char *dot = strrchr(name, '.');
  if (dot && dot != name)
    *dot = '\0';
  GPtrArray *argv = rp_strings_new();
  g_ptr_array_add(argv, name);
  if (runtime_option) {
    rp_strings_add(argv, "+RTS");
    rp_strings_add(argv, runtime_option);
    rp_strings_add(argv, "-RTS");
  }
  for (; *arguments; arguments++)
    rp_strings_add(argv, *arguments);
  return argv;
}

// Retries after a short write, since only the next write sets errno.
static bool write_all(int file, const char *data, size_t length) {
  for (ssize_t written; length > 0; data += written, length -= (size_t)written)
    if ((written = write(file, data, length)) < 0)
      return false;
  return true;
}

// Executes from a memfd, so there is no file to clean up, and no directory has to be writable or
// allow execution.
bool rp_exec_program(GBytes *program, const GPtrArray *argv, GError **error) {
  size_t length;
  const char *data = g_bytes_get_data(program, &length);
  int file = memfd_create("reprise-run", MFD_CLOEXEC);
  if (file >= 0 && write_all(file, data, length))
    fexecve(file, (char **)argv->pdata, environ);
  return rp_set_error(error, "cannot start the program: %s", g_strerror(errno));
}

static G_NORETURN void exec_in_child(GBytes *program, const GPtrArray *argv, const sigset_t *mask) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, mask, nullptr);
  GError *error = nullptr;
  rp_exec_program(program, argv, &error);
  fprintf(stderr, "reprise: %s\n", error->message);
  _exit(EXIT_CANNOT_START);
}

// Forwards `signal` to `child`. A signal from the terminal has already reached the child. A SIGINT
// from a process may have too, if it was sent to the process group, and a second SIGINT would kill
// the child. So SIGINT is forwarded only after INTERRUPT_GRACE_NS, which gives the child time to
// exit.
static void forward_signal(pid_t child, const siginfo_t *signal) {
  if (signal->si_signo == SIGCHLD || (signal->si_code == SI_KERNEL && signal->si_signo != SIGHUP))
    return;
  if (signal->si_signo == SIGINT) {
    nanosleep(&(struct timespec){.tv_nsec = INTERRUPT_GRACE_NS}, nullptr);
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigtimedwait(&interrupt, nullptr, &(struct timespec){0});
  }
  kill(child, signal->si_signo);
}

bool rp_supervise_program(GBytes *program, const GPtrArray *argv, int *wait_status,
                          GError **error) {
  const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
  sigset_t blocked_signals;
  sigset_t saved_mask;
  sigemptyset(&blocked_signals);
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
    sigaddset(&blocked_signals, signals[i]);
  // If SIGCHLD were ignored, waitpid could not return the child's status.
  signal(SIGCHLD, SIG_DFL);
  // The signals stay blocked after the child exits, so that a late signal cannot interrupt writing
  // the reports.
  sigprocmask(SIG_BLOCK, &blocked_signals, &saved_mask);
  pid_t child = fork();
  if (child < 0)
    return rp_set_error(error, "cannot start the program: %s", g_strerror(errno));
  if (child == 0)
    exec_in_child(program, argv, &saved_mask);
  for (siginfo_t received; waitpid(child, wait_status, WNOHANG) == 0;)
    if (sigwaitinfo(&blocked_signals, &received) > 0)
      forward_signal(child, &received);
  return true;
}

int rp_propagate_wait_status(int wait_status) {
  if (WIFEXITED(wait_status))
    return WEXITSTATUS(wait_status);
  int signal_number = WTERMSIG(wait_status);
  prctl(PR_SET_DUMPABLE, 0); // only the program's own core dump is useful
  signal(signal_number, SIG_DFL);
  sigset_t signal_set;
  sigemptyset(&signal_set);
  sigaddset(&signal_set, signal_number);
  sigprocmask(SIG_UNBLOCK, &signal_set, nullptr);
  raise(signal_number);
  return EXIT_FAILURE;
}
