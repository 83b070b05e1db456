// The names and imports that an input inherits from earlier ones.
#include "stg/driver/serve/server.h"
#include "stg/lower/lower.h"
#include "stg/parse/lexer.h"

RpImport rp_make_import(RpArena *arena, const char *module) {
  return (RpImport){rp_arena_printf(arena, "%s", module),
                    g_strdelimit(rp_arena_printf(arena, "%s", module), ".", '/')};
}

static RpScopeImport *find_import(const GArray *imports, const char *module) {
  for (guint i = 0; i < imports->len; i++)
    if (g_str_equal(g_array_index(imports, RpScopeImport, i).names.module, module))
      return &g_array_index(imports, RpScopeImport, i);
  return nullptr;
}

static void add_import(RpArena *arena, GArray *imports, const char *module, bool qualified) {
  RpScopeImport *import = find_import(imports, module);
  if (import)
    import->qualified &= qualified;
  else
    g_array_append_vals(imports, &(RpScopeImport){rp_make_import(arena, module), qualified}, 1);
}

static void remove_import(GArray *imports, const char *module) {
  const RpScopeImport *import = find_import(imports, module);
  if (import)
    g_array_remove_index(imports, (guint)(import - &g_array_index(imports, RpScopeImport, 0)));
}

void rp_add_scope_import(RpServer *server, const char *module, bool qualified) {
  add_import(server->arena, server->imports, module, qualified);
}

void rp_remove_scope_import(RpServer *server, const char *module) {
  remove_import(server->imports, module);
}

void rp_add_to_scope(RpServer *server, const char *module, const RpInterface *interface,
                     bool is_from_input) {
  GHashTableIter exports;
  g_hash_table_iter_init(&exports, interface->exports);
  for (void *name, *export; g_hash_table_iter_next(&exports, &name, &export);) {
    const RpScopeEntry *previous = g_hash_table_lookup(server->scope, name);
    if (previous && previous->is_from_input) {
      g_autofree char *symbol = rp_mangle_global(previous->module, name);
      rp_linker_remove(server->linker, symbol);
    }
    RpScopeEntry entry = {module, export, is_from_input};
    g_hash_table_replace(server->scope, name, g_memdup2(&entry, sizeof entry));
  }
}

static gboolean is_from_module([[maybe_unused]] void *name, void *entry, void *module) {
  return ((const RpScopeEntry *)entry)->module == module;
}

void rp_replace_main_module(RpServer *server, const RpUnit *previous, RpUnit *unit) {
  if (previous) {
    g_hash_table_foreach_remove(server->scope, is_from_module, (void *)previous->name);
    rp_remove_scope_import(server, previous->name);
  }
  rp_add_scope_import(server, unit->name, true);
  rp_add_to_scope(server, unit->name, rp_unit_get_interface(unit), false);
}

// ---- The imports of one input

typedef struct ImportList {
  RpArena *arena;
  RpSyntax *syntax;
  GPtrArray *interfaces;
  GPtrArray *shadowing_names; // the names in the input that are in the scope
} ImportList;

static RpInterface *make_empty_interface(RpArena *arena) {
  RpInterface *interface = RP_NEW(arena, RpInterface, 1);
  interface->exports = rp_arena_table_new(arena, g_str_hash, g_str_equal);
  return interface;
}

static void append_import(ImportList *list, const char *module, bool qualified,
                          const RpInterface *interface) {
  RpSourceLocation start = {list->syntax->source.preceding_line_count + 1, 1};
  RpImportDeclaration import = {{rp_intern_name(list->arena, list->syntax, module), start},
                                qualified};
  g_array_append_val(list->syntax->imports, import);
  g_ptr_array_add(list->interfaces, (void *)interface);
}

static void import_definitions(const RpServer *server, ImportList *list) {
  g_autoptr(GHashTable) interfaces = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GList) names = g_hash_table_get_keys(list->syntax->names);
  for (const GList *name = names; name; name = name->next) {
    const RpScopeEntry *entry = g_hash_table_lookup(server->scope, name->data);
    if (!entry)
      continue;
    RpInterface *interface = g_hash_table_lookup(interfaces, entry->module);
    if (!interface) {
      interface = make_empty_interface(list->arena);
      g_hash_table_insert(interfaces, (void *)entry->module, interface);
      append_import(list, entry->module, false, interface);
    }
    g_hash_table_insert(interface->exports, name->data, (void *)entry->export);
    g_ptr_array_add(list->shadowing_names, name->data);
  }
}

static void copy_export(void *name, void *export, void *exports) {
  g_hash_table_insert(exports, name, export);
}

static const RpInterface *hide_shadowed_names(const ImportList *list,
                                              const RpInterface *interface) {
  RpInterface *copy = nullptr;
  for (guint i = 0; i < list->shadowing_names->len; i++) {
    const char *name = list->shadowing_names->pdata[i];
    if (!copy && g_hash_table_contains(interface->exports, name)) {
      copy = make_empty_interface(list->arena);
      g_hash_table_foreach(interface->exports, copy_export, copy->exports);
    }
    if (copy)
      g_hash_table_remove(copy->exports, name);
  }
  return copy ?: interface;
}

// The checker resolves a qualified name in the last import of its module, so that one is complete.
// The input's own declarations stay first, and only report the modules that are missing.
const RpInterface **rp_import_scope(const RpServer *server, RpArena *arena, RpSyntax *syntax) {
  ImportList list = {arena, syntax, rp_arena_list_new(arena), rp_arena_list_new(arena)};
  g_autoptr(GArray) imports = g_array_copy(server->imports);
  if (syntax->hides_prelude)
    remove_import(imports, RP_PRELUDE);
  for (guint i = 0; i < syntax->imports->len; i++) {
    const RpImportDeclaration *import = &g_array_index(syntax->imports, RpImportDeclaration, i);
    RpImport names = rp_make_import(arena, import->module.name->text);
    bool exists = g_hash_table_contains(server->modules, names.relative_path);
    g_ptr_array_add(list.interfaces, exists ? make_empty_interface(arena) : nullptr);
    if (exists)
      add_import(arena, imports, names.module, import->qualified);
  }
  import_definitions(server, &list);
  for (guint i = 0; i < imports->len; i++) {
    const RpScopeImport *import = &g_array_index(imports, RpScopeImport, i);
    const RpInterface *interface =
        rp_unit_get_interface(g_hash_table_lookup(server->modules, import->names.relative_path));
    if (!import->qualified)
      append_import(&list, import->names.module, false, hide_shadowed_names(&list, interface));
    append_import(&list, import->names.module, true, interface);
  }
  syntax->import_paths = RP_NEW(arena, RpImport, syntax->imports->len);
  for (guint i = 0; i < syntax->imports->len; i++)
    syntax->import_paths[i] = rp_make_import(
        arena, g_array_index(syntax->imports, RpImportDeclaration, i).module.name->text);
  return (const RpInterface **)list.interfaces->pdata;
}
