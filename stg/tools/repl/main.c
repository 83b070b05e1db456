// The host application of `reprise repl`, which runs it as
//
//   repl COMPILER RUNTIME-OPTIONS FILE [COMPILER-OPTION...]
//
// RUNTIME-OPTIONS and FILE may be empty.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "stg/tools/repl/lines.h"
#include "stg/tools/repl/session.h"

enum { COMPILER_INDEX = 1, RUNTIME_OPTIONS_INDEX, FILE_INDEX, COMPILER_OPTIONS_INDEX };

extern const RpLibrary rp_library_Reprise_Repl;

static RpHost *interruptible_host;
static volatile sig_atomic_t is_evaluating, was_interrupted;

static void handle_interrupt([[maybe_unused]] int signal_number) {
  was_interrupted = true;
  if (is_evaluating)
    rp_host_interrupt(interruptible_host);
}

static bool is_delimiter(const GString *line, const char *delimiter) {
  g_autofree char *text = g_strstrip(g_strdup(line->str));
  return g_str_equal(text, delimiter);
}

// Replaces `text` with the lines up to `:}`.
static RpLineStatus read_block(RpLineReader *reader, GString *text) {
  g_autoptr(GString) line = g_string_new(nullptr);
  g_string_truncate(text, 0);
  RpLineStatus status;
  while ((status = rp_read_line(reader, "   | ", line)) == RP_LINE_READ &&
         !is_delimiter(line, ":}"))
    g_string_append_c(g_string_append_len(text, line->str, (gssize)line->len), '\n');
  return status;
}

static RpLineStatus read_input(RpSession *session, RpLineReader *reader, GString *text,
                               RpInput *input) {
  RpLineStatus status = rp_read_line(reader, "stg> ", text);
  *input = (RpInput){.file = "<stdin>", .first_line = reader->line_count};
  if (status == RP_LINE_READ && is_delimiter(text, ":{")) {
    status = read_block(reader, text);
    if (status == RP_LINE_END) {
      fprintf(stderr, "%s:%u:1: error: this :{ has no :}\n", input->file, input->first_line);
      session->has_failed = true;
    }
    input->first_line++;
  }
  input->text = text->str;
  input->size_bytes = text->len;
  return status;
}

// Returns the exit code. Errors at a terminal have been seen, so they do not count.
static int run_session(RpSession *session) {
  interruptible_host = session->host;
  sigaction(SIGINT, &(struct sigaction){.sa_handler = handle_interrupt}, nullptr);
  RpLineReader reader;
  rp_line_reader_init(&reader);
  g_autoptr(GString) text = g_string_new(nullptr);
  RpInput input;
  for (RpLineStatus status; !session->has_ended &&
                            (status = read_input(session, &reader, text, &input)) != RP_LINE_END;) {
    if (status == RP_LINE_CANCELLED)
      continue;
    was_interrupted = false;
    is_evaluating = true;
    rp_evaluate_line(session, &input);
    is_evaluating = false;
    if (was_interrupted)
      rp_discard_interrupt(session);
  }
  bool is_interactive = reader.editor;
  rp_line_reader_clear(&reader);
  if (!is_interactive && ferror(stdin)) {
    fputs("reprise: cannot read the standard input\n", stderr);
    return EXIT_FAILURE;
  }
  return session->exit_code >= 0 ? session->exit_code : session->has_failed && !is_interactive;
}

int main(int argc, char **argv) {
  if (argc < COMPILER_OPTIONS_INDEX) {
    fputs("This program is started by `reprise repl`.\n", stderr);
    return EXIT_FAILURE;
  }
  g_auto(GStrv) runtime_options = nullptr;
  g_shell_parse_argv(argv[RUNTIME_OPTIONS_INDEX], nullptr, &runtime_options, nullptr);
  const char *message;
  RpHost *host =
      rp_host_open(&rp_library_Reprise_Repl, (const char *const *)runtime_options, &message);
  if (!host || !rp_host_start_loader(host, argv[COMPILER_INDEX],
                                     (const char *const *)argv + COMPILER_OPTIONS_INDEX)) {
    fprintf(stderr, "reprise: %s\n", host ? rp_host_error(host)->message : message);
    rp_host_close(host);
    return EXIT_FAILURE;
  }
  RpSession session = {.host = host, .exit_code = -1};
  if (*argv[FILE_INDEX])
    rp_finish_step(&session, nullptr, rp_host_load_file(host, argv[FILE_INDEX]));
  int exit_code = run_session(&session);
  rp_host_close(host);
  return exit_code;
}
