// `reprise build` and `reprise run`.
#include "stg/driver/commands.h"

#include "stg/driver/files.h"
#include "stg/driver/input.h"
#include "stg/driver/launch.h"
#include "stg/driver/link.h"
#include "stg/util/strings.h"

bool rp_load_program(RpGraph *graph, GError **error) {
  RpBuild *build = graph->build;
  if (!rp_translate_input(build, error))
    return false;
  // A Haskell library is built as a program without a main action, which its host starts with
  // hs_init.
  RpRole role = build->options->library && !build->embedded ? RP_ROLE_LIBRARY : RP_ROLE_PROGRAM;
  return rp_graph_load_file(graph, build->options->input, role, error);
}

bool rp_check_not_an_input(const RpGraph *graph, const char *main_file, const char *output,
                           GError **error) {
  const RpCommandOptions *options = graph->build->options;
  g_autoptr(GPtrArray) inputs = rp_strings_new();
  rp_strings_add(inputs, main_file);
  rp_strings_add_all(inputs, options->c_files);
  rp_strings_add_all(inputs, options->link_inputs);
  for (unsigned i = 0; i < graph->units->len; i++)
    rp_strings_add(inputs, ((const RpUnit *)graph->units->pdata[i])->file);
  for (unsigned i = 0; i < inputs->len; i++)
    if (rp_file_is_same(inputs->pdata[i], output))
      return rp_set_error(error, "the output would overwrite the input %s", output);
  return true;
}

bool rp_execute_build_command(RpGraph *graph, GError **error) {
  const RpCommandOptions *options = graph->build->options;
  const char *main_file = options->input;
  if (!rp_load_program(graph, error) ||
      !rp_check_not_an_input(graph, main_file, options->output, error))
    return false;
  g_autoptr(GBytes) program = rp_make_program(graph, error);
  return program && rp_file_write(options->output, program, options->library ? 0666 : 0777, error);
}

bool rp_execute_run_command(RpGraph *graph, GError **error) {
  RpCommandOptions *options = graph->build->options;
  g_autoptr(GPtrArray) argv = rp_make_program_argv(options->input, nullptr, options->arguments);
  if (!rp_load_program(graph, error))
    return false;
  if (!options->has_option_policy)
    options->option_policy = RP_OPTIONS_ALL;
  g_autoptr(GBytes) program = rp_make_program(graph, error);
  rp_scratch_clear(&graph->build->scratch);
  return program && rp_exec_program(program, argv, error);
}
