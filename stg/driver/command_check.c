// `reprise check` and `reprise dump`, which make no object file.
#include "stg/driver/commands.h"

#include "stg/driver/compile.h"
#include "stg/driver/files.h"
#include "stg/driver/input.h"
#include "stg/driver/parallel.h"
#include "stg/ir/print.h"

static bool load_module(RpGraph *graph, GError **error) {
  return rp_translate_input(graph->build, error) &&
         rp_graph_load_file(graph, graph->build->options->input, RP_ROLE_PLAIN, error);
}

static bool check_unit(void *unit, [[maybe_unused]] void *context, GError **error) {
  g_autoptr(RpArena) arena = rp_arena_new();
  RpModule *module;
  return rp_unit_normalise(unit, arena, &module, error);
}

bool rp_execute_check_command(RpGraph *graph, GError **error) {
  return load_module(graph, error) &&
         rp_run_tasks(graph->build->options->jobs, graph->sources, check_unit, nullptr, error) &&
         rp_graph_report_errors(graph, error);
}

static char *print_stage(const RpBuild *build, RpUnit *unit, RpModule *module, const char *stage) {
  bool is_machine_ir = g_str_equal(stage, "machine");
  if (is_machine_ir || g_str_equal(stage, "assembly") || g_str_equal(stage, "c")) {
    if (!is_machine_ir)
      build->options->backend = g_str_equal(stage, "c") ? RP_BACKEND_C : RP_BACKEND_X86_64;
    const RpMachineModule *machine = rp_compile_to_machine_ir(build, unit, module);
    if (!machine)
      return nullptr;
    return is_machine_ir ? rp_print_machine_module(machine) : rp_run_backend(build, machine);
  }
  if (!g_str_equal(stage, "normalise"))
    rp_run_passes(build, module, stage);
  return rp_ir_print(module);
}

static bool dump_unit(void *unit, void *context, GError **error) {
  const RpGraph *graph = context;
  const RpBuild *build = graph->build;
  const char *stage = build->options->stage;
  g_autoptr(RpArena) arena = rp_arena_new();
  g_autofree char *text = nullptr;
  RpModule *module;
  if (g_str_equal(stage, "parse"))
    text = rp_syntax_print(rp_unit_parse(unit, arena, rp_diagnostics_new(arena)));
  else if (!rp_get_module(graph, unit, arena, &module, error))
    return false;
  else if (module)
    text = print_stage(build, unit, module, stage);
  return !text || rp_write_stdout(text, error);
}

bool rp_execute_dump_command(RpGraph *graph, GError **error) {
  if (!load_module(graph, error))
    return false;
  g_autoptr(GPtrArray) root = g_ptr_array_new();
  g_ptr_array_add(root, graph->sources->pdata[0]);
  return rp_run_tasks(1, root, dump_unit, graph, error) && rp_graph_report_errors(graph, error);
}
