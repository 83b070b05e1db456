#include "stg/tools/repl/session.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MESSAGE_BYTES = 1 << 16, MAX_INSPECTED_ITEMS = 100 };

static const char help_text[] =
    "  import M, f x = e, data T = ...   Add declarations, which replace those of the same names\n"
    "  x <- e                            Run e, and bind its result\n"
    "  e                                 Evaluate e, print its value, and bind it to `it`\n"
    "  :{ and :}                         Enclose an input of several lines\n"
    "  :load FILE                        Load a module, and put its exports in scope\n"
    "  :reload                           Load the modules again whose files have changed\n"
    "  :inspect e                        Show what e holds, without evaluating it\n"
    "  :help, :quit\n";

// ---- Calling Repl.stg. `argument` is NULL if the action has none.

static bool execute_action(RpHost *host, const char *name, RpValue *argument) {
  RpValue *action = rp_host_lookup(host, name);
  bool succeeded = rp_host_execute(host, action, &argument, argument != nullptr);
  rp_value_release(host, action);
  return succeeded;
}

static RpValue *apply_function(RpHost *host, const char *name, RpValue *argument) {
  RpValue *function = rp_host_lookup(host, name);
  RpValue *result = rp_host_apply(host, function, &argument, 1);
  rp_value_release(host, function);
  return result;
}

void rp_discard_interrupt(RpSession *session) {
  execute_action(session->host, "flush output", nullptr);
}

// ---- Reporting failures

static void print_error(const RpInput *input, const char *message) {
  fflush(stdout);
  if (input)
    fprintf(stderr, "%s:%u:1: ", input->file, input->first_line);
  fprintf(stderr, "error: %s\n", message);
}

static void report_exception(RpSession *session, const RpInput *input) {
  RpHost *host = session->host;
  RpValue *exception = rp_value_copy(host, rp_host_error(host)->exception);
  RpValue *code = apply_function(host, "get exit code", exception);
  int64_t exit_code;
  if (rp_value_to_int(host, code, &exit_code) && exit_code >= 0) {
    session->has_ended = true;
    session->exit_code = (int)exit_code;
  } else {
    RpValue *description = apply_function(host, "describe exception", exception);
    g_autofree char *text = rp_value_to_string(host, description, MAX_MESSAGE_BYTES, nullptr);
    print_error(input, text ?: "an exception that cannot be shown");
    rp_value_release(host, description);
  }
  rp_value_release(host, code);
  rp_value_release(host, exception);
}

static void report_failure(RpSession *session, const RpInput *input) {
  const RpHostError *error = rp_host_error(session->host);
  session->has_failed = true;
  fflush(stdout);
  if (error->status == RP_HOST_THROWN) {
    report_exception(session, input);
  } else if (error->status == RP_HOST_EXITED) {
    session->has_ended = true;
    session->exit_code = error->exit_code;
  } else if (error->status == RP_HOST_NOT_LOADED && rp_host_get_compile_error(session->host, 0)) {
    fprintf(stderr, "%s\n", error->message);
  } else {
    // The message of a failed check starts with its own position.
    if (error->status == RP_HOST_CHECK_FAILED &&
        g_regex_match_simple(":[0-9]+:[0-9]+: ", error->message, G_REGEX_RAW, 0))
      fprintf(stderr, "%s\n", error->message);
    else
      print_error(input, error->message);
    fputs(error->backtrace ?: "", stderr);
    if (error->status == RP_HOST_FAILED) {
      session->has_ended = true;
      session->exit_code = EXIT_FAILURE;
    }
  }
}

void rp_finish_step(RpSession *session, const RpInput *input, bool succeeded) {
  if (!succeeded)
    report_failure(session, input);
  if (!session->has_ended && !execute_action(session->host, "flush output", nullptr)) {
    report_failure(session, input);
    session->has_ended |= ferror(stdout);
  }
}

// ---- Inputs and commands

static bool evaluate_input(RpHost *host, const RpInput *input) {
  RpValue *value;
  if (!rp_host_load(host, input, &value))
    return false;
  if (!value)
    return true;
  bool is_unboxed =
      g_strcmp0(rp_value_constructor(host, value, nullptr), RP_RESULTS_CONSTRUCTOR) == 0;
  bool succeeded = execute_action(host, is_unboxed ? "print result" : "print value", value) &&
                   (is_unboxed || rp_host_define(host, "it", value));
  rp_value_release(host, value);
  return succeeded;
}

// The command's name is replaced by spaces, so that columns stay the same.
static bool inspect_expression(RpHost *host, RpInput input, size_t command_bytes) {
  g_autofree char *text = g_memdup2(input.text, input.size_bytes);
  input.text = memset(text, ' ', command_bytes);
  RpValue *value = rp_host_load_lazily(host, &input);
  g_autofree char *description = rp_value_inspect(host, value, MAX_INSPECTED_ITEMS);
  rp_value_release(host, value);
  if (description)
    fputs(description, stdout);
  return description;
}

// `path` may be a module's name, or lack its extension.
static bool load_file(RpHost *host, const char *path) {
  g_autofree char *module_path =
      g_strdelimit(g_strdup(path), g_ascii_isupper(*path) ? "." : "", '/');
  g_autofree char *source_path = g_strconcat(module_path, ".stg", nullptr);
  bool is_abbreviated = !g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                        g_file_test(source_path, G_FILE_TEST_IS_REGULAR);
  return rp_host_load_file(host, is_abbreviated ? source_path : path);
}

// `command` starts at the colon. Any prefix of a command's name selects it.
static bool run_command(RpSession *session, const RpInput *input, const char *command) {
  const char *name_end = command + strcspn(command, " \t");
  g_autofree char *name = g_strndup(command + 1, name_end - command - 1);
  g_autofree char *operand = g_strstrip(g_strdup(name_end));
  bool has_operand = *name && *operand, is_alone = *name && !*operand;
  if (has_operand && g_str_has_prefix("load", name))
    return load_file(session->host, operand);
  if (has_operand && g_str_has_prefix("inspect", name))
    return inspect_expression(session->host, *input, name_end - input->text);
  if (is_alone && g_str_has_prefix("reload", name))
    return rp_host_reload(session->host);
  if (is_alone && g_str_has_prefix("quit", name)) {
    session->has_ended = true;
  } else if (is_alone && (g_str_has_prefix("help", name) || g_str_equal(name, "?"))) {
    fputs(help_text, stdout);
  } else {
    print_error(input, "expected :load FILE, :reload, :inspect EXPRESSION, :help or :quit");
    session->has_failed = true;
  }
  return true;
}

void rp_evaluate_line(RpSession *session, const RpInput *input) {
  const char *start = input->text + strspn(input->text, " \t");
  rp_finish_step(session, input,
                 *start == ':' ? run_command(session, input, start)
                               : evaluate_input(session->host, input));
}
