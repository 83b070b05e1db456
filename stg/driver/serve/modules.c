// Loading modules from source files and packages. Each load has a graph of its own, which borrows
// the units that are already loaded.
#include "stg/driver/compile.h"
#include "stg/driver/files.h"
#include "stg/driver/package.h"
#include "stg/driver/serve/server.h"
#include "stg/util/containers.h"
#include "stg/util/strings.h"

static void free_graph(RpGraph *graph) {
  rp_graph_clear(graph);
  g_free(graph);
}

typedef RpGraph OwnedGraph;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwnedGraph, free_graph)

// `stale` is the set of units to leave out, or NULL.
static RpGraph *make_graph(const RpServer *server, GHashTable *stale) {
  RpGraph *graph = g_new(RpGraph, 1);
  rp_graph_init(graph, server->build);
  graph->errors = server->errors;
  GHashTableIter units;
  g_hash_table_iter_init(&units, server->modules);
  for (void *path, *unit; g_hash_table_iter_next(&units, &path, &unit);)
    if (!stale || !g_hash_table_contains(stale, unit))
      g_hash_table_insert(graph->by_path, path, unit);
  return graph;
}

// Code that is loaded later from a package or the executable would be linked to the source module.
static bool check_source_name(const RpServer *server, const RpGraph *graph, const RpUnit *unit,
                              GError **error) {
  const RpUnit *loaded = g_hash_table_lookup(server->modules, unit->module_path);
  bool is_taken = loaded && loaded->package;
  for (guint i = 0; i < graph->packages->len; i++) {
    g_autofree char *path =
        rp_package_get_interface_path(graph->packages->pdata[i], unit->module_path);
    is_taken |= g_file_test(path, G_FILE_TEST_EXISTS);
  }
  return !is_taken ||
         rp_set_error(error, "%s hides a precompiled module; give its module another name",
                      unit->file);
}

static bool check_units(const RpServer *server, const RpGraph *graph, GError **error) {
  if (!rp_graph_report_errors(graph, error))
    return false;
  for (guint i = 0; i < graph->units->len; i++) {
    RpUnit *unit = graph->units->pdata[i];
    if (!unit->package && !check_source_name(server, graph, unit, error))
      return false;
    if (!rp_unit_get_interface(unit))
      return rp_set_error(error, "%s is damaged; build its package again", unit->file);
  }
  return true;
}

static bool read_objects(const GPtrArray *paths, GPtrArray *objects, GError **error) {
  for (guint i = 0; i < paths->len; i++) {
    GBytes *object = rp_file_read(paths->pdata[i], error);
    if (!object)
      return false;
    g_ptr_array_add(objects, object);
  }
  return true;
}

// Compiles and links `*graph`. On success, the server takes it.
static bool load_graph(RpServer *server, RpGraph **graph, GError **error) {
  if (!check_units(server, *graph, error))
    return false;
  g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  g_autoptr(GPtrArray) paths = rp_compile_all(*graph, error);
  bool is_read = paths && read_objects(paths, objects, error);
  rp_scratch_clear(&server->build->scratch);
  if (!is_read || !rp_linker_load(server->linker, objects, error))
    return false;
  g_ptr_array_set_size(server->build->options->c_files, 0);
  g_hash_table_unref(server->modules);
  server->modules = g_hash_table_ref((*graph)->by_path);
  rp_arena_own(server->arena, g_steal_pointer(graph), (GDestroyNotify)free_graph);
  return true;
}

bool rp_load_imported_modules(RpServer *server, const RpImport *imports, size_t count,
                              GError **error) {
  bool is_loaded = server->build->options->c_files->len == 0;
  for (size_t i = 0; i < count; i++)
    is_loaded &= g_hash_table_contains(server->modules, imports[i].relative_path);
  if (is_loaded)
    return true;
  g_autoptr(OwnedGraph) graph = make_graph(server, nullptr);
  return rp_graph_load_modules(graph, imports, count, error) && load_graph(server, &graph, error);
}

// ---- Reloading

static bool has_changed(const RpUnit *unit) {
  g_autoptr(GBytes) source = unit->package ? nullptr : rp_file_read(unit->file, nullptr);
  return !unit->package && !(source && g_bytes_equal(source, unit->source));
}

static bool imports_any(const RpUnit *unit, GHashTable *units) {
  for (size_t i = 0; i < unit->import_count; i++)
    if (g_hash_table_contains(units, unit->imports[i]))
      return true;
  return false;
}

// Returns the set of units whose code is out of date.
static GHashTable *find_stale_units(const RpServer *server, RpUnit *replaced) {
  GHashTable *stale = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GList) units = g_hash_table_get_values(server->modules);
  for (const GList *unit = units; unit; unit = unit->next)
    if (unit->data == replaced || has_changed(unit->data))
      g_hash_table_add(stale, unit->data);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const GList *unit = units; unit; unit = unit->next)
      has_grown |= imports_any(unit->data, stale) && g_hash_table_add(stale, unit->data);
  }
  return stale;
}

static RpUnit *find_file_module(const RpServer *server, const char *path, GError **error) {
  RpUnit *unit = rp_unit_new(path);
  RpUnit *loaded = nullptr;
  if (rp_unit_load(server->build, unit, error) && unit->name)
    loaded =
        g_hash_table_lookup(server->modules, rp_make_import(unit->arena, unit->name).relative_path);
  rp_unit_free(unit);
  return loaded;
}

static bool load_scope_imports(const RpServer *server, RpGraph *graph, GError **error) {
  for (guint i = 0; i < server->imports->len; i++) {
    const RpImport *import = &g_array_index(server->imports, RpScopeImport, i).names;
    if (server->file_unit && g_str_equal(import->module, server->file_unit->name))
      continue;
    if (!rp_graph_load_modules(graph, import, 1, error))
      return false;
    if (!g_hash_table_contains(graph->by_path, import->relative_path))
      return rp_set_error(error, "cannot find module `%s`: there is no file %s.stg", import->module,
                          import->relative_path);
  }
  return true;
}

bool rp_reload_modules(RpServer *server, const char *path, GError **error) {
  RpUnit *previous = server->file_unit;
  RpUnit *replaced = path ? find_file_module(server, path, nullptr) : nullptr;
  g_autoptr(GHashTable) stale =
      find_stale_units(server, replaced && !replaced->package ? replaced : nullptr);
  if (!path && previous && g_hash_table_contains(stale, previous))
    path = previous->file;
  g_autoptr(OwnedGraph) graph = make_graph(server, stale);
  if (path && !rp_graph_load_file(graph, path, RP_ROLE_PLAIN, error))
    return false;
  RpUnit *root = path ? graph->sources->pdata[0] : nullptr;
  if (root)
    root->role = RP_ROLE_PLAIN; // even a module called Main needs no `main`
  const RpGraph *loaded = graph;
  if (!load_scope_imports(server, graph, error) || !load_graph(server, &graph, error))
    return false;
  if (!root)
    return true;
  rp_replace_main_module(server, previous, root);
  server->file_unit = root;
  // Later imports also search the directories of `root`.
  GPtrArray *directories = server->build->options->search_directories;
  for (guint i = 0; i < loaded->directories->len; i++)
    if (!g_ptr_array_find_with_equal_func(directories, loaded->directories->pdata[i], g_str_equal,
                                          nullptr))
      rp_strings_add(directories, loaded->directories->pdata[i]);
  return true;
}
