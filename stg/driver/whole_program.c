#include "stg/driver/whole_program.h"

#include "stg/driver/files.h"
#include "stg/driver/package.h"
#include "stg/util/containers.h"

// A missing or corrupt file only prevents inlining.
static const RpUnfoldings *load_unfoldings(const RpModule *program, const char *module_name) {
  const RpGraph *graph = program->loader_context;
  g_autofree char *module_path = g_strdelimit(g_strdup(module_name), ".", '/');
  const RpUnit *unit = g_hash_table_lookup(graph->by_path, module_path);
  for (unsigned i = 0; !unit && i < graph->packages->len; i++) {
    g_autofree char *path = rp_package_get_unfoldings_path(graph->packages->pdata[i], module_path);
    g_autoptr(GBytes) file = rp_file_read(path, nullptr);
    if (file)
      return rp_unfoldings_open(program->arena, file);
  }
  return unit ? unit->unfoldings : nullptr;
}

RpModule *rp_link_whole_program(const RpGraph *graph, RpArena *arena) {
  GPtrArray *sources = rp_arena_list_new(arena);
  for (unsigned i = 0; i < graph->sources->len; i++)
    g_ptr_array_add(sources, (void *)((const RpUnit *)graph->sources->pdata[i])->unfoldings);
  RpModule *program = rp_link_modules(arena, sources);
  program->names_only = graph->build->options->names_only;
  program->load_unfoldings = load_unfoldings;
  program->loader_context = graph;
  return program;
}
