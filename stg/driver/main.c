// The `reprise` command.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "reprise/config.h"
#include "stg/driver/commands.h"
#include "stg/driver/files.h"
#include "stg/driver/launch.h"

enum { EXIT_USAGE = 2 };

typedef struct Command {
  const char *name;
  const char *operands;
  const char *description;
  unsigned accepts;
  bool (*run)(RpGraph *graph, GError **error);
} Command;

static const Command commands[] = {
    {"run", "FILE [ARGS...]", "Build a program and run it; options go before FILE",
     RP_ACCEPTS_C_FILES | RP_ACCEPTS_LINKING | RP_ACCEPTS_ARGUMENTS | RP_ACCEPTS_WHOLE_PROGRAM,
     rp_execute_run_command},
    {"build", "FILE -o PROGRAM", "Build a program",
     RP_ACCEPTS_C_FILES | RP_ACCEPTS_LINKING | RP_ACCEPTS_OUTPUT | RP_ACCEPTS_LIBRARY |
         RP_ACCEPTS_WHOLE_PROGRAM | RP_DEFAULTS_TO_WHOLE_PROGRAM,
     rp_execute_build_command},
    {"profile", "FILE [-- ARGS...]", "Run a program, and report what its continuations cost",
     RP_ACCEPTS_C_FILES | RP_ACCEPTS_LINKING | RP_ACCEPTS_PROFILING, rp_execute_profile_command},
    {"check", "FILE", "Report the errors in a module and its imports", 0, rp_execute_check_command},
    {"dump", "FILE --stage=NAME", "Print a module after a stage or an optimiser pass",
     RP_ACCEPTS_STAGE | RP_ACCEPTS_WHOLE_PROGRAM, rp_execute_dump_command},
    {"package", "DIR -o PACKAGE", "Precompile the modules in a directory",
     RP_ACCEPTS_C_FILES | RP_ACCEPTS_OUTPUT, rp_execute_package_command},
    {"cabal", "COMMAND [ARGS...]", "Run Cabal, so that its programs run on Reprise",
     RP_ACCEPTS_PASS_THROUGH, rp_execute_cabal_command},
};

static void print_help(FILE *out) {
  fputs("Usage: reprise COMMAND [OPTIONS] ...\n"
        "       reprise --help | --version\n\n"
        "Compiles STG (FILE.stg) or Haskell (FILE.hs, FILE.lhs) into native programs.\n\n"
        "Commands:\n",
        out);
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    fprintf(out, "  %-8s%-19s%s\n", commands[i].name, commands[i].operands,
            commands[i].description);
  fprintf(out, "\nOptions:\n%s", rp_command_options_get_help());
}

static int report_failure(const GError *error) {
  if (*error->message)
    fprintf(stderr, "reprise: %s\n", error->message);
  return EXIT_FAILURE;
}

static int run_command(const Command *command, RpCommandOptions *options, int *wait_status) {
  g_autoptr(GError) error = nullptr;
  g_auto(RpBuild) build;
  bool is_initialised = rp_build_init(&build, options, &error);
  g_auto(RpGraph) graph;
  rp_graph_init(&graph, &build);
  bool succeeded = is_initialised && command->run(&graph, &error);
  *wait_status = build.wait_status;
  return succeeded ? EXIT_SUCCESS : report_failure(error);
}

static int report_usage_error(const char *message, const char *detail) {
  fprintf(stderr, "reprise: %s%s\nTry 'reprise --help'.\n", message, detail);
  return EXIT_USAGE;
}

static int parse_and_run(const Command *command, int argc, char **argv) {
  g_autoptr(GError) error = nullptr;
  g_auto(RpCommandOptions) options;
  if (!rp_command_options_parse(&options, command->accepts, argc, argv, &error))
    return report_usage_error(error->message, "");
  if (options.show_help) {
    print_help(stdout);
    return EXIT_SUCCESS;
  }
  int wait_status;
  int status = run_command(command, &options, &wait_status);
  return wait_status ? rp_propagate_wait_status(wait_status) : status;
}

static int dispatch_command(int argc, char **argv) {
  if (argc < 2) {
    print_help(stderr);
    return EXIT_USAGE;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(argv[1], commands[i].name))
      return parse_and_run(&commands[i], argc - 1, argv + 1);

  if (g_str_equal(argv[1], "--version"))
    puts("reprise " RP_VERSION);
  else if (g_strv_contains((const char *const[]){"--help", "-h", "help", nullptr}, argv[1]))
    print_help(stdout);
  else
    return report_usage_error("unknown command ", argv[1]);
  return EXIT_SUCCESS;
}

static void handle_write_signal([[maybe_unused]] int signal_number) {}

// Makes writes fail with an error instead of SIGPIPE or SIGXFSZ. Unlike SIG_IGN, a handler is not
// inherited by the tools or the program.
static void install_write_signal_handlers(void) {
  const int signals[] = {SIGPIPE, SIGXFSZ};
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
    if (signal(signals[i], handle_write_signal) == SIG_IGN)
      signal(signals[i], SIG_IGN);
}

int main(int argc, char **argv) {
  install_write_signal_handlers();
  int status = dispatch_command(argc, argv);
  g_autoptr(GError) error = nullptr;
  return status != EXIT_SUCCESS || rp_write_stdout("", &error) ? status : report_failure(error);
}
