// Resolves global names. The search order is the module's top level, its imports, then the primops.
#include <string.h>

#include "stg/check/checker.h"

static const RpExport *find_export(const RpResolvedImport *import, const char *name) {
  return import->interface ? g_hash_table_lookup(import->interface->exports, name) : nullptr;
}

// The unqualified imports that export one name.
typedef struct Exporters {
  const RpResolvedImport *first, *second; // two are enough to report an ambiguity
  bool is_constructor;                    // in at least one of the imports
} Exporters;

static void index_import(RpChecker *checker, const RpResolvedImport *import) {
  GHashTableIter members;
  g_hash_table_iter_init(&members, import->interface->exports);
  for (void *name, *export; g_hash_table_iter_next(&members, &name, &export);) {
    Exporters *exporters = g_hash_table_lookup(checker->imported, name);
    if (!exporters)
      g_hash_table_insert(checker->imported, name,
                          exporters = RP_NEW(checker->arena, Exporters, 1));
    if (!exporters->first)
      exporters->first = import;
    else if (!exporters->second)
      exporters->second = import;
    exporters->is_constructor |= ((const RpExport *)export)->kind == RP_EXPORT_CONSTRUCTOR;
  }
}

void rp_index_imports(RpChecker *checker) {
  for (unsigned i = 0; i < checker->syntax->imports->len; i++) {
    const RpResolvedImport *import = &checker->imports[i];
    if (!import->qualified && import->interface)
      index_import(checker, import);
    else if (!import->qualified)
      checker->has_missing_import = true;
  }
}

static RpSymbol *find_imported(RpChecker *checker, const char *name, RpSourceLocation location) {
  const Exporters *exporters = g_hash_table_lookup(checker->imported, name);
  if (!exporters)
    return nullptr;
  if (!exporters->second)
    return rp_get_imported_symbol(checker, exporters->first->module,
                                  find_export(exporters->first, name));
  rp_checker_report_error(checker, location, "`%s` is ambiguous: it may be `%s.%s` or `%s.%s`",
                          name, exporters->first->module, name, exporters->second->module, name);
  return checker->unresolved;
}

RpSymbol *rp_find_unqualified(RpChecker *checker, const char *name, RpSourceLocation location) {
  RpSymbol *symbol = g_hash_table_lookup(checker->top_level, name);
  if (symbol || (symbol = g_hash_table_lookup(checker->unqualified, name)))
    return symbol;
  symbol = find_imported(checker, name, location);
  const RpPrimop *primop = rp_primop_find(name);
  if (primop && symbol)
    checker->has_shadowed_primop = true;
  else if (primop)
    symbol = rp_make_primop_symbol(checker, primop);
  else if (!symbol && checker->has_missing_import)
    symbol = checker->unresolved;
  if (symbol)
    g_hash_table_insert(checker->unqualified, (void *)name, symbol);
  return symbol;
}

bool rp_is_constructor_name(const RpChecker *checker, const char *name) {
  const RpSymbol *top_level = g_hash_table_lookup(checker->top_level, name);
  if (top_level)
    return top_level->kind == RP_SYMBOL_CONSTRUCTOR;
  const Exporters *exporters = g_hash_table_lookup(checker->imported, name);
  return exporters && exporters->is_constructor;
}

static const char *suggest_unqualified(RpChecker *checker, const char *name) {
  if (rp_diagnostics_is_full(checker->diagnostics))
    return "";
  RpSuggestion suggestion = {.unknown_name = name};
  for (unsigned i = 0; i < checker->syntax->imports->len; i++) {
    const RpResolvedImport *import = &checker->imports[i];
    if (find_export(import, name))
      return rp_arena_printf(checker->arena, "; did you mean `%s.%s`?", import->module, name);
    if (!import->qualified)
      rp_suggestion_add_keys(&suggestion, import->interface->exports);
  }
  RpExportIndex *export_index = checker->export_index;
  const char *module =
      export_index ? export_index->find_exporting_module(export_index, name) : nullptr;
  if (module)
    return rp_arena_printf(checker->arena, "; did you mean to `import %s;`?", module);
  for (unsigned i = 0; i < checker->locals->len; i++)
    rp_suggestion_add_candidate(&suggestion, g_array_index(checker->locals, RpLocal, i).name->text);
  rp_suggestion_add_keys(&suggestion, checker->top_level);
  size_t count;
  const RpPrimop *primops = rp_get_primops(&count);
  for (size_t i = 0; i < count; i++)
    rp_suggestion_add_candidate(&suggestion, primops[i].name);
  return rp_format_suggestion(checker, &suggestion);
}

static const char *suggest_key(RpChecker *checker, const char *name, GHashTable *candidates) {
  RpSuggestion suggestion = {.unknown_name = name};
  if (!rp_diagnostics_is_full(checker->diagnostics))
    rp_suggestion_add_keys(&suggestion, candidates);
  return rp_format_suggestion(checker, &suggestion);
}

static RpSymbol *look_up_qualified(RpChecker *checker, const char *module, const char *name,
                                   bool is_sugar, RpSourceLocation location) {
  bool is_current_module = strcmp(module, checker->module) == 0;
  const RpResolvedImport *import =
      is_current_module ? nullptr : g_hash_table_lookup(checker->modules, module);
  if (import && !import->interface)
    return checker->unresolved;
  GHashTable *members = import ? import->interface->exports : checker->top_level;
  void *member = import || is_current_module ? g_hash_table_lookup(members, name) : nullptr;
  if (member)
    return is_current_module ? member : rp_get_imported_symbol(checker, import->module, member);

  if (is_sugar)
    rp_checker_report_error(checker, location, "this syntax refers to the Prelude's `%s`, but %s",
                            name,
                            import || is_current_module ? "the Prelude has none"
                                                        : "the module has `import no Prelude;`");
  else if (import || is_current_module)
    rp_checker_report_error(checker, location, "module `%s` does not %s `%s`%s", module,
                            is_current_module ? "define" : "export", name,
                            suggest_key(checker, name, members));
  else
    rp_checker_report_error(checker, location, "module `%s` is not imported%s", module,
                            suggest_key(checker, module, checker->modules));
  return checker->unresolved;
}

RpSymbol *rp_look_up_global(RpChecker *checker, const RpReference *reference,
                            RpSourceLocation location) {
  const char *name = reference->name->text;
  if (reference->qualifier)
    return look_up_qualified(checker, reference->qualifier->text, name, reference->is_sugar,
                             location);
  RpSymbol *symbol = rp_find_unqualified(checker, name, location);
  if (symbol)
    return symbol;
  const char *description = g_str_has_suffix(name, "#") ? "primop or variable" : "variable";
  rp_checker_report_error(checker, location, "unknown %s `%s`%s",
                          reference->is_constructor ? "constructor" : description, name,
                          suggest_unqualified(checker, name));
  return checker->unresolved;
}

const RpConstructor *rp_look_up_sugar(RpChecker *checker, const char *name, const char *fields,
                                      RpSourceLocation location) {
  const RpSymbol *symbol = look_up_qualified(checker, RP_PRELUDE, name, true, location);
  if (symbol->kind == RP_SYMBOL_CONSTRUCTOR && strcmp(symbol->params, fields) == 0)
    return symbol->constructor;
  if (symbol != checker->unresolved)
    rp_checker_report_error(checker, location,
                            "this syntax refers to the Prelude's `%s`, which has other fields",
                            name);
  return nullptr;
}

// A name that two imports export is added to `names` only in its qualified form.
static void add_imported_constructors(RpChecker *checker, const RpResolvedImport *import,
                                      GHashTable *names, GHashTable *seen) {
  GHashTableIter members;
  g_hash_table_iter_init(&members, import->interface->exports);
  for (void *name, *export; g_hash_table_iter_next(&members, &name, &export);) {
    if (((const RpExport *)export)->kind != RP_EXPORT_CONSTRUCTOR)
      continue;
    RpSymbol *symbol = rp_get_imported_symbol(checker, import->module, export);
    g_hash_table_insert(
        names, rp_arena_printf(checker->arena, "%s.%s", import->module, (char *)name), symbol);
    if (import->qualified)
      continue;
    if (g_hash_table_add(seen, name))
      g_hash_table_insert(names, name, symbol);
    else
      g_hash_table_remove(names, name);
  }
}

GHashTable *rp_collect_host_names(RpChecker *checker) {
  GHashTable *names = rp_arena_table_new(checker->arena, g_str_hash, g_str_equal);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < checker->syntax->imports->len; i++)
    if (checker->imports[i].interface)
      add_imported_constructors(checker, &checker->imports[i], names, seen);
  GHashTableIter members;
  g_hash_table_iter_init(&members, checker->top_level);
  for (void *name, *member; g_hash_table_iter_next(&members, &name, &member);) {
    const RpSymbol *symbol = member;
    bool is_value = symbol->kind == RP_SYMBOL_FUNCTION ||
                    (symbol->kind == RP_SYMBOL_VARIABLE &&
                     *rp_shape_get_results(symbol->value) == RP_REP_POINTER);
    if (symbol->kind == RP_SYMBOL_CONSTRUCTOR || (is_value && symbol->exported))
      g_hash_table_insert(names, name, member);
  }
  return names;
}
