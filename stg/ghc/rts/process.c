// The process's state, its arguments and its terminals.
#include "stg/ghc/rts/process.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>

#include "rts/base/base.h"
#include "rts/foreign/entry.h"
#include "rts/foreign/selection.h"

#pragma weak rp_ghc_fill_flags
#pragma weak rp_ghc_accept_put_requests

RpGhcProcess *rp_ghc_process_new(void) {
  setlocale(LC_CTYPE, ""); // base takes its text encoding from here
  RpCap *cap = rp_get_current_capability();
  rp_ghc_publish_capability_count();
  rp_ghc_start_signals(cap);
  if (rp_ghc_fill_flags)
    rp_ghc_fill_flags(cap);
  if (rp_ghc_accept_put_requests)
    rp_ghc_accept_put_requests(cap);
  RpGhcProcess *process = rp_ghc_allocated(calloc(1, sizeof *process));
  pthread_mutex_init(&process->file_lock_mutex, nullptr);
  rp_ghc_set_arguments(process, cap->runtime->argument_count, cap->runtime->arguments);
  return process;
}

void rp_ghc_borrow_capability(const char *function, RpTaskBody *body, void *context) {
  RpRuntime *runtime = rp_find_entry_runtime();
  if (!runtime)
    rp_fail_without_runtime(function, "called on an OS thread that has no runtime");
  rp_borrow_capability(runtime, body, context);
}

void rp_ghc_process_restore(const RpGhcProcess *process) {
  rp_ghc_stop_signals();
  // Otherwise a background process would be stopped for changing the terminal's settings.
  sigset_t saved_mask = rp_ghc_block_signal(SIGTTOU);
  for (int fd = 0; fd <= STDERR_FILENO; fd++)
    if (process->saved_terminals[fd])
      tcsetattr(fd, TCSANOW, process->saved_terminals[fd]);
  sigprocmask(SIG_SETMASK, &saved_mask, nullptr);
}

void rp_ghc_set_arguments(RpGhcProcess *process, int count, char *const *arguments) {
  RpGhcArguments *copy =
      rp_ghc_allocated(calloc(1, sizeof *copy + ((size_t)count + 1) * sizeof *copy->strings));
  copy->count = count;
  for (int i = 0; i < count; i++)
    copy->strings[i] = rp_ghc_allocated(strdup(arguments[i]));
  process->arguments = copy;
}

void rp_ghc_get_arguments(const RpGhcProcess *process, int *count, char ***arguments) {
  RpGhcArguments *current = process->arguments;
  if (count)
    *count = current->count;
  if (arguments)
    *arguments = current->strings;
}

static bool is_standard_descriptor(int fd) {
  return fd >= 0 && fd <= STDERR_FILENO;
}

void *rp_ghc_saved_terminal(const RpGhcProcess *process, int fd) {
  return is_standard_descriptor(fd) ? process->saved_terminals[fd] : nullptr;
}

void rp_ghc_save_terminal(RpGhcProcess *process, int fd, void *settings) {
  if (is_standard_descriptor(fd))
    process->saved_terminals[fd] = settings;
}
