// A REPL for Lull: docs/hosting.md.
#include <reprise/embed/loader.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lull.h"

extern const RpLibrary rp_library_Lull;

static RpHost *host;
static volatile sig_atomic_t is_running;
static bool has_failed;

static void handle_interrupt(int signal_number) {
  (void)signal_number;
  if (is_running)
    rp_host_interrupt(host); // NOLINT(bugprone-signal-handler): it is async-signal-safe
}

static bool print_value(RpValue *value) {
  RpValue *print = rp_host_lookup(host, "$print");
  RpValue *result = rp_host_apply(host, print, &value, 1);
  rp_value_release(host, print);
  rp_value_release(host, result);
  return result;
}

static void report_error(void) {
  const RpHostError *error = rp_host_error(host);
  has_failed = true;
  if (error->status == RP_HOST_THROWN) {
    fputs("uncaught: ", stdout);
    print_value(error->exception);
    return;
  }
  fflush(stdout);
  fprintf(stderr, "%s\n", error->message);
  if (error->status == RP_HOST_FAILED)
    exit(EXIT_FAILURE);
}

static bool run_input(const RpInput *input) {
  RpValue *value;
  is_running = true;
  bool succeeded = rp_host_load(host, input, &value) && (!value || print_value(value));
  if (!succeeded)
    report_error();
  is_running = false;
  rp_value_release(host, value);
  fflush(stdout);
  return succeeded;
}

// Returns false at the end of the input. `*scope` changes only if a declaration is loaded.
static bool evaluate_next_input(Reader *reader, const Scope **scope) {
  static char *text;
  size_t size_bytes;
  FILE *out = open_memstream(&text, &size_bytes);
  if (!out)
    abort();
  jmp_buf handler;
  failure_handler = &handler;
  if (setjmp(handler)) {
    has_failed = true;
    skip_line(reader);
  } else {
    const Node *node = read_next_item(reader);
    const Scope *extended = node ? translate_input(out, *scope, node) : NULL;
    if (node && fflush(out) == 0 && run_input(&(RpInput){text, size_bytes, node->file, node->line}))
      *scope = extended;
  }
  failure_handler = NULL;
  fclose(out);
  free(text);
  return reader->next != EOF;
}

static void print_prompt(void) {
  if (isatty(STDIN_FILENO)) {
    fputs("lull> ", stdout);
    fflush(stdout);
  }
}

// The arguments are runtime options, such as -M64m.
int main(int argc, char **argv) {
  const char *message;
  host = rp_host_open(&rp_library_Lull, (const char *const *)argv + (argc > 0), &message);
  if (!host || !rp_host_start_loader(host, NULL, NULL)) {
    fprintf(stderr, "lull: %s\n", host ? rp_host_error(host)->message : message);
    return EXIT_FAILURE;
  }
  signal(SIGINT, handle_interrupt);
  const Scope *scope = make_built_in_scope();
  print_prompt();
  Reader reader = open_reader(stdin, "<stdin>");
  while (evaluate_next_input(&reader, &scope))
    if (reader.next == '\n')
      print_prompt();
  rp_host_close(host);
  return has_failed && !isatty(STDIN_FILENO);
}
