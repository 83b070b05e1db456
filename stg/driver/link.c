#include "stg/driver/link.h"

#include "stg/driver/compile.h"
#include "stg/driver/files.h"
#include "stg/driver/package.h"
#include "stg/driver/tools.h"
#include "stg/util/strings.h"

// The packaged modules that a program needs, found by following the packages' lists of imports.
typedef struct ImportTraversal {
  const RpGraph *graph;
  json_t *imports;    // from module path to imports, for the opened packages
  GHashTable *opened; // of packages
  GHashTable *seen;   // of module paths
  GPtrArray *pending; // of module paths
} ImportTraversal;

// A package is opened only when one of its modules is needed, so an unused package may lack the
// current variant.
static bool open_containing_package(ImportTraversal *traversal, const char *module_path,
                                    GError **error) {
  const GPtrArray *packages = traversal->graph->packages;
  for (unsigned i = 0; i < packages->len; i++) {
    g_autofree char *file = rp_package_get_interface_path(packages->pdata[i], module_path);
    if (!g_file_test(file, G_FILE_TEST_EXISTS))
      continue;
    if (!g_hash_table_add(traversal->opened, packages->pdata[i]))
      return true;
    g_autoptr(json_t) imports =
        rp_package_read_imports(traversal->graph->build, packages->pdata[i], error);
    return imports && json_object_update_missing(traversal->imports, imports) == 0;
  }
  return rp_set_error(error,
                      "a package needs the module %s; name the package that has it with --package",
                      module_path);
}

// Fails if a source module shadows an import of `module_path`, because the packaged code would be
// linked to it instead of the original.
static bool visit_module(ImportTraversal *traversal, const char *module_path, GError **error) {
  if (!json_object_get(traversal->imports, module_path) &&
      !open_containing_package(traversal, module_path, error))
    return false;
  const json_t *imports = json_object_get(traversal->imports, module_path);
  for (size_t i = 0; i < json_array_size(imports); i++) {
    const char *import = json_string_value(json_array_get(imports, i));
    if (!import || !g_hash_table_add(traversal->seen, (void *)import))
      continue;
    const RpUnit *unit = g_hash_table_lookup(traversal->graph->by_path, import);
    if (unit && !unit->package)
      return rp_set_error(
          error,
          "%s hides the library's module %s, which the library's %s needs; give it another name",
          unit->file, import, module_path);
    g_ptr_array_add(traversal->pending, (void *)import);
  }
  return true;
}

static bool add_package_archives(const RpGraph *graph, GPtrArray *archives, GError **error) {
  g_autoptr(json_t) imports = json_object();
  g_autoptr(GHashTable) opened = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  for (unsigned i = 0; i < graph->units->len; i++) {
    const RpUnit *unit = graph->units->pdata[i];
    if (unit->package)
      g_ptr_array_add(pending, (void *)unit->module_path);
  }
  ImportTraversal traversal = {graph, imports, opened, seen, pending};
  for (unsigned i = 0; i < pending->len; i++)
    if (!visit_module(&traversal, pending->pdata[i], error))
      return false;

  for (unsigned i = 0; i < graph->packages->len; i++)
    if (g_hash_table_contains(opened, graph->packages->pdata[i]))
      g_ptr_array_add(archives,
                      rp_package_get_archive_path(graph->build, graph->packages->pdata[i]));
  return true;
}

static GBytes *compile_and_link(RpGraph *graph, const GPtrArray *archives, GError **error) {
  RpBuild *build = graph->build;
  g_autoptr(GPtrArray) inputs = rp_compile_all(graph, error);
  if (!inputs)
    return nullptr;
  rp_strings_add_all(inputs, build->options->link_inputs);
  rp_strings_add_all(inputs, build->library_inputs);
  rp_strings_add_all(inputs, archives);
  g_autofree char *program = rp_scratch_make_path(&build->scratch, "program", error);
  bool linked = program && (build->options->library ? rp_merge_objects : rp_link_objects)(
                               build, inputs, program, error);
  return linked ? rp_file_read(program, error) : nullptr;
}

static RpKey make_program_key(const RpGraph *graph, const GPtrArray *archives) {
  RpKey sources_key = rp_make_sources_key(graph);
  GChecksum *checksum = rp_key_begin("program");
  rp_key_add_text(checksum, sources_key.hex);
  const RpCommandOptions *options = graph->build->options;
  rp_key_add_text(checksum, rp_arena_printf(graph->build->arena, "%u", options->option_policy));
  rp_key_add_strings(checksum, options->runtime_options);
  rp_key_add_text(checksum, options->links_statically ? "static" : "dynamic");
  rp_key_add_text(checksum, graph->build->ghc_version_key); // which covers `library_inputs`
  for (unsigned i = 0; i < archives->len; i++)
    rp_key_add_file_metadata(checksum, archives->pdata[i]);
  return rp_key_end(checksum);
}

GBytes *rp_make_program(RpGraph *graph, GError **error) {
  const RpBuild *build = graph->build;
  const RpCommandOptions *options = build->options;
  g_autoptr(GPtrArray) archives = rp_strings_new();
  if (!add_package_archives(graph, archives, error))
    return nullptr;
  const char *runtime = options->debug_runtime ? "libreprise-debug.a" : "libreprise.a";
  if (!options->library)
    g_ptr_array_add(archives, g_build_filename(build->library_directory, runtime, nullptr));

  // Changes to the user's headers and libraries are not tracked, so such a program is not cached.
  if (options->c_files->len > 0 || options->link_inputs->len > 0)
    return compile_and_link(graph, archives, error);

  RpKey key = make_program_key(graph, archives);
  GBytes *program = rp_cache_get(&build->cache, &key);
  if (!program) {
    program = compile_and_link(graph, archives, error);
    if (program)
      rp_cache_put(&build->cache, &key, program);
  }
  return program;
}
