#include "stg/driver/export_index.h"

#include <string.h>

#include "stg/driver/files.h"
#include "stg/driver/package.h"
#include "stg/util/containers.h"

typedef struct PackageIndex {
  RpExportIndex base;
  RpArena *arena;
  const char *package;
  GHashTable *modules; // from an exported name to its module's name
} PackageIndex;

static void add_module(PackageIndex *export_index, const char *file) {
  g_autofree char *path = g_build_filename(export_index->package, file, nullptr);
  g_autoptr(GBytes) text = rp_file_read(path, nullptr);
  const RpInterface *interface =
      text ? rp_interface_read(export_index->arena, g_bytes_get_data(text, nullptr),
                               g_bytes_get_size(text))
           : nullptr;
  if (!interface)
    return;
  int length = (int)(strlen(file) - strlen(RP_INTERFACE_SUFFIX));
  char *module = g_strdelimit(rp_arena_printf(export_index->arena, "%.*s", length, file), "/", '.');
  GHashTableIter exports;
  g_hash_table_iter_init(&exports, interface->exports);
  for (void *name; g_hash_table_iter_next(&exports, &name, nullptr);)
    g_hash_table_insert(export_index->modules, name, module);
}

static const char *find_exporting_module(RpExportIndex *base, const char *name) {
  PackageIndex *export_index = (PackageIndex *)base;
  if (!export_index->modules) {
    export_index->modules = rp_arena_table_new(export_index->arena, g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) files =
        rp_list_files_recursively(export_index->package, RP_INTERFACE_SUFFIX);
    for (guint i = 0; i < files->len; i++)
      add_module(export_index, files->pdata[i]);
  }
  return g_hash_table_lookup(export_index->modules, name);
}

RpExportIndex *rp_export_index_new(RpArena *arena, const char *package) {
  PackageIndex export_index = {.base = {find_exporting_module}, .arena = arena, .package = package};
  return package ? rp_arena_copy(arena, &export_index, sizeof export_index) : nullptr;
}
