#include "testsuite/model/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

// A broken runtime may loop.
enum { MAX_CPU_SECONDS = 30 };

static G_NORETURN void exit_with_error(const char *message) {
  g_printerr("model: %s\n", message);
  exit(2);
}

void rp_write_text(const char *path, const GString *text) {
  g_autoptr(GError) error = nullptr;
  remove(path); // without flags, some versions of GLib do not truncate
  if (!g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE, 0666,
                                &error))
    exit_with_error(error->message);
}

static void limit_resources([[maybe_unused]] void *data) {
  setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_CPU_SECONDS, MAX_CPU_SECONDS});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

// Appends to `output` all that the command prints. Returns whether it succeeded.
static bool run_command(GStrvBuilder *command, GSpawnChildSetupFunc setup, GString *output) {
  g_auto(GStrv) argv = g_strv_builder_end(command);
  g_autofree char *stdout_text = nullptr;
  g_autofree char *stderr_text = nullptr;
  g_autoptr(GError) error = nullptr;
  int status;
  if (!g_spawn_sync(nullptr, argv, nullptr, G_SPAWN_SEARCH_PATH, setup, nullptr, &stdout_text,
                    &stderr_text, &status, &error))
    exit_with_error(error->message);
  g_string_append(g_string_append(output, stdout_text), stderr_text);
  if (!g_spawn_check_wait_status(status, &error))
    g_string_append_printf(output, "%s: %s\n", argv[0], error->message);
  return !error;
}

static bool build_batch(const RpRunner *runner, const GPtrArray *programs, GString *output) {
  g_autoptr(GString) source = g_string_new("");
  rp_print_source(source, programs);
  rp_write_text("batch.stg", source);
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_strv_builder_addv(command, (const char **)runner->build_command);
  g_strv_builder_add_many(command, "batch.stg", "-o", "batch", nullptr);
  return run_command(command, nullptr, output);
}

char *rp_run_model_programs(const RpRunner *runner, const GPtrArray *programs,
                            const char *options) {
  GString *output = g_string_new("");
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  if (runner->interpreter) {
    g_autoptr(GString) encoded = g_string_new("");
    rp_print_encoded(encoded, programs);
    rp_write_text("batch.txt", encoded);
    g_strv_builder_add_many(command, runner->interpreter, "batch.txt", nullptr);
  } else if (build_batch(runner, programs, output)) {
    g_strv_builder_add(command, "./batch");
  } else {
    return g_string_free(output, false);
  }
  g_auto(GStrv) words = g_strsplit(options, " ", -1);
  g_strv_builder_add_many(command, "+RTS", "-M256m", "-K64m", nullptr);
  g_strv_builder_addv(command, (const char **)words);
  run_command(command, limit_resources, output);
  return g_string_free(output, false);
}
