// Starting and stopping a program that owns its process.
#include "rts/main/main.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "reprise/base/failure.h"
#include "reprise/embed.h"
#include "rts/foreign/export.h"
#include "rts/foreign/selection.h"
#include "rts/heap/heap.h"
#include "rts/main/command_line.h"
#include "rts/observe/observe.h"
#include "rts/observe/report.h"
#include "rts/runtime/capabilities.h"
#include "rts/runtime/gmp_memory.h"
#include "rts/runtime/runtime.h"
#include "rts/thread/call.h"
#include "rts/thread/scheduler.h"
#include "rts/thread/shutdown.h"
#include "rts/thread/thread.h"

// Weak, so that this reference alone does not link the embedding layer.
#pragma weak rp_host_open

// Otherwise the next file to be opened would become a standard stream. The access mode is the
// opposite of the stream's, so using the stream still fails with EBADF.
static void occupy_closed_standard_descriptors(void) {
  for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
    if (fcntl(descriptor, F_GETFD) < 0)
      open("/dev/null", (descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

static int print_help_or_info(const RpOptions *options, const RpBuiltInOptions *built_in) {
  if (options->help)
    fputs(rp_options_help, stdout);
  else
    rp_print_runtime_info(stdout, built_in->text);
  if (fflush(stdout) == 0 && !ferror(stdout))
    return 0;
  rp_print_error("standard output: %s", strerror(errno));
  return RP_EXIT_FAILURE;
}

void rp_start_program(RpCap *cap, [[maybe_unused]] void *context) {
  rp_start_report(cap);
  rp_start_observers(cap);
  rp_root_exports(cap);
  if (cap->runtime->options.capability_count > 1)
    rp_set_capability_count(cap, cap->runtime->options.capability_count);
}

[[noreturn]] static void finish_program(RpCap *cap, const RpThread *main_thread) {
  if (main_thread->state == RP_THREAD_DIED)
    rp_fail(cap, nullptr, "the main thread died of an uncaught exception");
  rp_exit(cap, 0);
}

static void run_entry(RpCap *cap, void *context) {
  rp_start_program(cap, context);
  cap->runtime->scheduler->finish_program = finish_program;
  finish_program(cap, rp_run_thread(cap, rp_thread_new(cap, cap->runtime->program.entry), nullptr));
}

static void print_and_clear_failure(RpRuntime *runtime) {
  if (runtime->failure[0])
    rp_print_error("%s", runtime->failure);
  if (runtime->failure_backtrace)
    fputs(runtime->failure_backtrace, stderr);
  runtime->failure[0] = '\0';
  runtime->failure_backtrace = nullptr;
}

// Returns the exit code.
static int shut_down(RpRuntime *runtime) {
  rp_stop_tasks(runtime);
  int exit_code = runtime->exit_code;
  print_and_clear_failure(runtime);
  bool succeeded = rp_finish_observers(runtime->cap);
  succeeded &= rp_run_exit_finalisers(runtime);
  print_and_clear_failure(runtime);
  succeeded &= rp_finish_report(runtime->cap);
  rp_runtime_free(runtime);
  return exit_code || succeeded ? exit_code : RP_EXIT_FAILURE;
}

// Returns if the signal's default action is not to terminate.
static void raise_with_default_action(int signal_number) {
  fflush(nullptr);
  sigset_t signal_set;
  sigemptyset(&signal_set);
  sigaddset(&signal_set, signal_number);
  signal(signal_number, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &signal_set, nullptr);
  raise(signal_number);
}

static RpRuntime *create_runtime(const RpProgram *program, const RpCommandLine *line, char **argv,
                                 int *exit_code) {
  RpRuntime *runtime = rp_runtime_new(program, &line->options);
  if (!runtime) {
    rp_print_error("out of memory");
    *exit_code = RP_EXIT_OUT_OF_MEMORY;
    return nullptr;
  }
  runtime->argument_count = line->argument_count;
  runtime->arguments = argv;
  runtime->option_words = line->words;
  rp_set_program_runtime(runtime);
  runtime->heap->statics.publishes_cafs = !rp_host_open;
  rp_install_gmp_allocator();
  if (line->options.installs_signal_handlers)
    rp_set_sigint_target(runtime->cap);
  return runtime;
}

RpRuntime *rp_open_program(const RpProgram *program, const RpBuiltInOptions *built_in, int argc,
                           char **argv, int *exit_code) {
  occupy_closed_standard_descriptors();
  RpCommandLine line;
  RpRuntime *runtime = nullptr;
  *exit_code = rp_parse_command_line(&line, built_in, argc, argv);
  if (!*exit_code && (line.options.help || line.options.info))
    *exit_code = print_help_or_info(&line.options, built_in);
  else if (!*exit_code)
    runtime = create_runtime(program, &line, argv, exit_code);
  if (!runtime)
    free(line.words);
  return runtime;
}

int rp_close_program(RpRuntime *runtime) {
  rp_set_sigint_target(nullptr);
  rp_set_program_runtime(nullptr);
  int exit_signal = runtime->exit_signal;
  int exit_code = shut_down(runtime);
  if (exit_signal)
    raise_with_default_action(exit_signal);
  return exit_code;
}

static void exit_process(RpRuntime *runtime) {
  exit(rp_close_program(runtime));
}

int rp_main(const RpProgram *program, int argc, char **argv) {
  int exit_code;
  RpRuntime *runtime = rp_open_program(program, rp_get_built_in_options(), argc, argv, &exit_code);
  if (!runtime)
    return exit_code;
  runtime->exit_process = exit_process;
  runtime->scheduler->tasks.is_home_in_use = true;
  rp_runtime_enter(runtime, run_entry, nullptr);
  return rp_close_program(runtime);
}
