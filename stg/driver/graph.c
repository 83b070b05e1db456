#include "stg/driver/graph.h"

#include <stdio.h>
#include <string.h>

#include "stg/driver/embedded.h"
#include "stg/driver/files.h"
#include "stg/driver/ghc_library.h"
#include "stg/driver/package.h"
#include "stg/driver/parallel.h"
#include "stg/util/strings.h"

#define SOURCE_SUFFIX ".stg"

void rp_graph_init(RpGraph *graph, RpBuild *build) {
  *graph = (RpGraph){
      .build = build,
      .units = g_ptr_array_new_with_free_func((GDestroyNotify)rp_unit_free),
      .sources = g_ptr_array_new(),
      .by_path = g_hash_table_new(g_str_hash, g_str_equal),
      .directories = rp_strings_new(),
      .packages = rp_strings_new(),
  };
}

void rp_graph_clear(RpGraph *graph) {
  g_ptr_array_unref(graph->units);
  g_ptr_array_unref(graph->sources);
  g_hash_table_unref(graph->by_path);
  g_ptr_array_unref(graph->directories);
  g_ptr_array_unref(graph->packages);
}

static RpUnit *add_unit(RpGraph *graph, const char *file, const char *package) {
  RpUnit *unit = rp_unit_new(file);
  // The scratch directory differs in each build, and `display_path` is part of the cache key.
  const char *prefix = graph->build->generated_prefix;
  if (prefix && g_str_has_prefix(file, prefix))
    unit->display_path += strlen(prefix);
  unit->package = package;
  unit->names_only = graph->build->options->names_only;
  unit->std_package = graph->build->options->uses_std ? graph->build->std_package : nullptr;
  g_ptr_array_add(graph->units, unit);
  if (!package)
    g_ptr_array_add(graph->sources, unit);
  return unit;
}

static void set_module_path(RpGraph *graph, RpUnit *unit, const char *module_path) {
  unit->module_path = rp_arena_printf(unit->arena, "%s", module_path);
  g_hash_table_insert(graph->by_path, (void *)unit->module_path, unit);
}

static RpUnit *add_embedded_unit(RpGraph *graph, const char *name, const RpEmbeddedModule *module) {
  const RpCommandOptions *options = graph->build->options;
  RpUnit *unit = add_unit(graph, name, nullptr);
  unit->source = g_bytes_ref(module->text);
  unit->names_only |= module->is_archived && !options->debug_info && !options->profiled;
  return unit;
}

static RpUnit *search_for_module(RpGraph *graph, const char *module_path) {
  g_autofree char *name = g_strconcat(module_path, SOURCE_SUFFIX, nullptr);
  GHashTable *embedded = graph->build->embedded;
  const RpEmbeddedModule *module = embedded ? g_hash_table_lookup(embedded, module_path) : nullptr;
  if (module)
    return add_embedded_unit(graph, name, module);
  for (unsigned i = 0; i < graph->directories->len; i++) {
    g_autofree char *file = g_build_filename(graph->directories->pdata[i], name, nullptr);
    if (g_file_test(file, G_FILE_TEST_EXISTS))
      return add_unit(graph, file, nullptr);
  }
  for (unsigned i = 0; i < graph->packages->len; i++) {
    g_autofree char *file = rp_package_get_interface_path(graph->packages->pdata[i], module_path);
    if (g_file_test(file, G_FILE_TEST_EXISTS))
      return add_unit(graph, file, graph->packages->pdata[i]);
  }
  return nullptr;
}

static RpUnit *find_unit(RpGraph *graph, const char *module_path) {
  RpUnit *unit = g_hash_table_lookup(graph->by_path, module_path);
  if (!unit && (unit = search_for_module(graph, module_path)))
    set_module_path(graph, unit, module_path);
  return unit;
}

// Resolves the imports of the units with indices in [`first`, `end`). Returns the module paths that
// were not found.
static GPtrArray *resolve_imports(RpGraph *graph, unsigned first, unsigned end) {
  GPtrArray *missing = g_ptr_array_new();
  for (unsigned index = first; index < end; index++) {
    RpUnit *unit = graph->units->pdata[index];
    for (size_t i = 0; i < unit->import_count; i++) {
      const RpImport *import = &unit->import_names[i];
      unit->imports[i] = find_unit(graph, import->relative_path);
      if (unit->imports[i])
        unit->imports[i]->expected_name = import->module;
      else
        g_ptr_array_add(missing, (void *)import->relative_path);
    }
  }
  return missing;
}

static bool load_unit(void *unit, void *build, GError **error) {
  return rp_unit_load(build, unit, error);
}

static bool load_units_from(RpGraph *graph, unsigned first, GError **error) {
  g_autoptr(GPtrArray) units = g_ptr_array_new();
  for (unsigned i = first; i < graph->units->len; i++)
    g_ptr_array_add(units, graph->units->pdata[i]);
  return rp_run_tasks(graph->build->options->jobs, units, load_unit, graph->build, error);
}

// Loads the transitive imports breadth-first. The units already in `graph` must be loaded.
static bool load_imports(RpGraph *graph, GError **error) {
  for (unsigned resolved_count = 0; resolved_count < graph->units->len;) {
    unsigned loaded_count = graph->units->len;
    g_autoptr(GPtrArray) missing = resolve_imports(graph, resolved_count, loaded_count);
    if (missing->len > 0 && graph->build->embedded) {
      if (!rp_add_ghc_libraries(graph->build, missing, error))
        return false;
      g_ptr_array_unref(resolve_imports(graph, resolved_count, loaded_count));
    }
    resolved_count = loaded_count;
    if (!load_units_from(graph, resolved_count, error))
      return false;
  }
  return true;
}

static bool load_unit_unfoldings(void *unit, void *build, GError **error) {
  return rp_unit_load_unfoldings(build, unit, error);
}

// Loads the unfoldings of the imported modules, or of every module if `for_all_units`.
static bool load_unfoldings(RpGraph *graph, bool for_all_units, GError **error) {
  g_autoptr(GPtrArray) units = g_ptr_array_new();
  for (unsigned i = 0; i < graph->units->len; i++) {
    RpUnit *unit = graph->units->pdata[i];
    if (for_all_units || (unit->expected_name && graph->build->options->optimised))
      g_ptr_array_add(units, unit);
  }
  return rp_run_tasks(graph->build->options->jobs, units, load_unit_unfoldings, graph->build,
                      error);
}

static bool check_directory(const char *directory, GError **error) {
  return g_file_test(directory, G_FILE_TEST_IS_DIR) ||
         rp_set_error(error, "%s is not a directory", directory);
}

static bool add_search_paths(RpGraph *graph, GError **error) {
  const RpCommandOptions *options = graph->build->options;
  rp_strings_add_all(graph->directories, options->search_directories);
  rp_strings_add_all(graph->packages, options->packages);
  if (options->uses_std)
    g_ptr_array_add(graph->packages, g_strdup(graph->build->std_package));
  for (unsigned i = 0; i < graph->packages->len; i++)
    if (!check_directory(graph->packages->pdata[i], error))
      return false;
  return true;
}

// The imports of the file A/B/C.stg are searched for in A/B/, and also in A/ if its module is B.C.
static void add_root_directories(RpGraph *graph, const RpUnit *root) {
  const char *slash = strrchr(root->file, '/');
  g_ptr_array_add(graph->directories, g_strndup(root->file, slash ? slash + 1 - root->file : 0));

  g_autofree char *file = g_canonicalize_filename(root->file, nullptr);
  g_autofree char *suffix = g_strconcat("/", root->module_path, SOURCE_SUFFIX, nullptr);
  if (g_str_has_suffix(file, suffix))
    g_ptr_array_add(graph->directories, g_strndup(file, strlen(file) - strlen(suffix) + 1));
}

static bool load_embedded_roots(RpGraph *graph, GError **error) {
  if (!graph->build->embedded)
    return true;
  unsigned first = graph->units->len;
  g_autoptr(GList) paths =
      g_list_sort(g_hash_table_get_keys(graph->build->embedded), (GCompareFunc)strcmp);
  for (const GList *path = paths; path; path = path->next)
    if (((RpEmbeddedModule *)g_hash_table_lookup(graph->build->embedded, path->data))->is_root)
      find_unit(graph, path->data);
  return load_units_from(graph, first, error);
}

bool rp_graph_load_file(RpGraph *graph, const char *file, RpRole role, GError **error) {
  RpUnit *root = add_unit(graph, file, nullptr);
  if (!load_units_from(graph, 0, error) || !rp_graph_report_errors(graph, error))
    return false;
  root->role = role == RP_ROLE_PLAIN && g_str_equal(root->name, "Main") ? RP_ROLE_PROGRAM : role;
  RpCommandOptions *options = graph->build->options;
  options->whole_program &= root->role == RP_ROLE_PROGRAM;
  g_autofree char *module_path = g_strdelimit(g_strdup(root->name), ".", '/');
  set_module_path(graph, root, module_path);
  add_root_directories(graph, root);
  return add_search_paths(graph, error) && load_embedded_roots(graph, error) &&
         load_imports(graph, error) && load_unfoldings(graph, options->whole_program, error);
}

bool rp_graph_load_directory(RpGraph *graph, const char *directory, GError **error) {
  if (!check_directory(directory, error))
    return false;
  g_autoptr(GPtrArray) names = rp_list_files_recursively(directory, SOURCE_SUFFIX);
  if (names->len == 0)
    return rp_set_error(error, "there are no " SOURCE_SUFFIX " files in %s", directory);

  for (unsigned i = 0; i < names->len; i++) {
    const char *name = names->pdata[i];
    g_autofree char *file = g_build_filename(directory, name, nullptr);
    g_autofree char *module_path = g_strndup(name, strlen(name) - strlen(SOURCE_SUFFIX));
    RpUnit *unit = add_unit(graph, file, nullptr);
    // Positions omit the source directory, which means nothing to the package's users.
    unit->display_path = rp_arena_printf(unit->arena, "%s", name);
    set_module_path(graph, unit, module_path);
    unit->expected_name = g_strdelimit(rp_arena_printf(unit->arena, "%s", module_path), "/", '.');
  }
  return add_search_paths(graph, error) && load_units_from(graph, 0, error) &&
         load_imports(graph, error) && load_unfoldings(graph, true, error);
}

bool rp_graph_report_errors(const RpGraph *graph, GError **error) {
  bool is_error_free = true;
  for (unsigned i = 0; i < graph->sources->len; i++) {
    const RpUnit *unit = graph->sources->pdata[i];
    if (unit->errors) {
      fputs(unit->errors, stderr);
      is_error_free = false;
    }
  }
  return is_error_free || rp_set_error(error, "%s", "");
}
