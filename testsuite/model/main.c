// The command that compares the runtime with the reference machine: see README.md in this
// directory.
#include <stdio.h>

#include "stg/optimise/optimise.h"
#include "testsuite/model/shrink.h"

static const char usage[] = "usage: model interpreter\n"
                            "       model passes\n"
                            "       model interpret SEED BATCHES SIZE INTERPRETER\n"
                            "       model compile SEED BATCHES SIZE REPRISE build [OPTION...]\n";

static void print_interpreter(void) {
  g_autoptr(GString) source = g_string_new("");
  rp_print_interpreter(source);
  fputs(source->str, stdout);
}

static void print_optional_passes(void) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  rp_list_optional_transformations(names);
  for (guint i = 0; i < names->len; i++)
    puts(names->pdata[i]);
}

// Leaves the failure as a test program and its expected output.
static void report_failure(const RpRunner *runner, const RpBatch *batch) {
  g_autoptr(GString) source = g_string_new("");
  g_string_printf(source, "-- rts: %s\n", batch->options);
  g_string_replace(source, " -DS", "", 1);
  rp_print_source(source, batch->programs);
  rp_write_text("failure.stg", source);
  rp_write_text("failure.stdout", batch->traces);
  g_autofree char *output = rp_run_model_programs(runner, batch->programs, batch->options);
  printf("expected: %s     got: %s\nfailure.stg:\n%s", batch->traces->str, output, source->str);
}

static bool check_batch(const RpRunner *runner, guint32 seed, unsigned size) {
  g_autoptr(RpArena) arena = rp_arena_new();
  RpBatch batch = rp_generate_batch(arena, seed, size);
  g_autofree char *output = rp_run_model_programs(runner, batch.programs, batch.options);
  if (g_str_equal(output, batch.traces->str))
    return true;
  printf("the batch with seed %u differs from the model\n", seed);
  fflush(stdout);
  rp_shrink(arena, runner, &batch);
  report_failure(runner, &batch);
  return false;
}

// `numbers` are the first seed, the number of batches and their size.
static int check_batches(const RpRunner *runner, char **numbers) {
  guint64 values[3];
  for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
    if (!g_ascii_string_to_unsigned(numbers[i], 10, 0, G_MAXUINT32, &values[i], nullptr)) {
      fputs(usage, stderr);
      return 2;
    }
  }
  for (guint64 i = 0; i < values[1]; i++)
    if (!check_batch(runner, values[0] + i, values[2]))
      return 1;
  printf("%" G_GUINT64_FORMAT " programs agree with the model\n", values[1] * values[2]);
  return 0;
}

int main(int argc, char **argv) {
  if (argc == 6 && g_str_equal(argv[1], "interpret"))
    return check_batches(&(RpRunner){.interpreter = argv[5]}, argv + 2);
  if (argc > 6 && g_str_equal(argv[1], "compile"))
    return check_batches(&(RpRunner){.build_command = argv + 5}, argv + 2);
  if (argc == 2 && g_str_equal(argv[1], "interpreter")) {
    print_interpreter();
  } else if (argc == 2 && g_str_equal(argv[1], "passes")) {
    print_optional_passes();
  } else {
    fputs(usage, stderr);
    return 2;
  }
  return 0;
}
