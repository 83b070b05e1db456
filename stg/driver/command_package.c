// `reprise package`.
#include "stg/driver/commands.h"

#include <string.h>
#include <unistd.h>

#include "stg/driver/compile.h"
#include "stg/driver/files.h"
#include "stg/driver/package.h"
#include "stg/driver/tools.h"

static GBytes *make_archive(RpGraph *graph, GError **error) {
  g_autoptr(GPtrArray) objects = rp_compile_all(graph, error);
  g_autofree char *path =
      objects ? rp_scratch_make_path(&graph->build->scratch, "package.a", error) : nullptr;
  return path && rp_archive_objects(graph->build, objects, path, error) ? rp_file_read(path, error)
                                                                        : nullptr;
}

// Removes the interfaces of modules that no longer exist. Every variant's archive was built against
// the old interfaces, so the archives are removed too.
static void remove_old_interfaces(const RpGraph *graph, const char *package) {
  g_autoptr(GPtrArray) names = rp_list_files_recursively(package, RP_INTERFACE_SUFFIX);
  for (unsigned i = 0; i < names->len; i++) {
    char *module_path = names->pdata[i];
    *strrchr(module_path, '.') = '\0';
    const RpUnit *unit = g_hash_table_lookup(graph->by_path, module_path);
    g_autofree char *file = rp_package_get_interface_path(package, module_path);
    g_autofree char *unfoldings = rp_package_get_unfoldings_path(package, module_path);
    if (!unit || unit->package) {
      rp_package_remove_archives(package);
      unlink(unfoldings);
      unlink(file);
    }
  }
}

static bool update_file(const char *package, const char *file, GBytes *contents, GError **error) {
  g_autoptr(GBytes) old = rp_file_read(file, nullptr);
  if (old && g_bytes_equal(old, contents))
    return true;
  rp_package_remove_archives(package);
  return rp_file_write(file, contents, 0666, error);
}

static bool write_interfaces(const RpGraph *graph, const char *package, GError **error) {
  for (unsigned i = 0; i < graph->sources->len; i++) {
    const RpUnit *unit = graph->sources->pdata[i];
    g_autofree char *file = rp_package_get_interface_path(package, unit->module_path);
    g_autofree char *unfoldings = rp_package_get_unfoldings_path(package, unit->module_path);
    if (!update_file(package, file, unit->interface_text, error) ||
        !update_file(package, unfoldings, unit->unfoldings_file, error))
      return false;
  }
  return true;
}

static json_t *collect_imports(const RpGraph *graph) {
  json_t *modules = json_object();
  for (unsigned i = 0; i < graph->sources->len; i++) {
    const RpUnit *unit = graph->sources->pdata[i];
    json_t *imports = json_array();
    for (size_t j = 0; j < unit->import_count; j++)
      json_array_append_new(imports, json_string(unit->imports[j]->module_path));
    json_object_set_new(modules, unit->module_path, imports);
  }
  return modules;
}

// The archive is deleted first and written last, so that a partly written package cannot be linked.
static bool write_package(const RpGraph *graph, GBytes *archive, GError **error) {
  const RpBuild *build = graph->build;
  const char *package = build->options->output;
  g_autofree char *archive_path = rp_package_get_archive_path(build, package);
  g_autoptr(json_t) imports = collect_imports(graph);
  unlink(archive_path);
  remove_old_interfaces(graph, package);
  return rp_package_write_imports(build, package, imports, error) &&
         write_interfaces(graph, package, error) &&
         rp_file_write(archive_path, archive, 0666, error);
}

bool rp_execute_package_command(RpGraph *graph, GError **error) {
  const RpCommandOptions *options = graph->build->options;
  if (!rp_graph_load_directory(graph, options->input, error))
    return false;
  g_autoptr(GBytes) archive = make_archive(graph, error);
  int lock = archive ? rp_lock_directory(options->output, error) : -1;
  if (lock < 0)
    return false;
  bool written = write_package(graph, archive, error);
  close(lock);
  return written;
}
