// The top level of a module: its imports, definitions, exports and entry point.
#include <string.h>

#include "stg/check/checker.h"

static const RpSourceLocation start_of_file = {1, 1};

static RpChecker *checker_new(RpArena *arena, RpDiagnostics *diagnostics, const RpSyntax *syntax,
                              const RpInterface *const *interfaces, const char *module) {
  RpChecker *checker = RP_NEW(arena, RpChecker, 1);
  *checker = (RpChecker){.arena = arena,
                         .diagnostics = diagnostics,
                         .syntax = syntax,
                         .module = module,
                         .shapes = rp_shapes_new(arena),
                         .imports = RP_NEW(arena, RpResolvedImport, syntax->imports->len),
                         .modules = rp_arena_table_new(arena, g_str_hash, g_str_equal),
                         .top_level = rp_arena_table_new(arena, g_str_hash, g_str_equal),
                         .imported = rp_arena_table_new(arena, g_str_hash, g_str_equal),
                         .unqualified = rp_arena_table_new(arena, g_str_hash, g_str_equal),
                         .import_copies = rp_arena_table_new(arena, nullptr, nullptr),
                         .locals = rp_arena_array_new(arena, sizeof(RpLocal))};
  checker->unresolved = rp_symbol_new(checker, RP_SYMBOL_UNRESOLVED, "?");
  checker->unresolved->value = rp_shape_get_unresolved(checker->shapes);
  for (unsigned i = 0; i < syntax->imports->len; i++) {
    RpImportDeclaration import = g_array_index(syntax->imports, RpImportDeclaration, i);
    const char *name = import.module.name->text;
    checker->imports[i] =
        (RpResolvedImport){name, interfaces ? interfaces[i] : nullptr, import.qualified};
    g_hash_table_insert(checker->modules, (void *)name, &checker->imports[i]);
    if (interfaces && !interfaces[i])
      rp_checker_report_error(checker, import.module.location,
                              "cannot find module `%s`: there is no file %s.stg", name,
                              syntax->import_paths[i].relative_path);
  }
  rp_index_imports(checker);
  return checker;
}

static void report_duplicate(RpChecker *checker, const char *name, RpSourceLocation first,
                             RpSourceLocation second) {
  bool in_order =
      first.line != second.line ? first.line < second.line : first.column < second.column;
  rp_checker_report_error(checker, in_order ? second : first, "`%s` is already defined, on line %u",
                          name, MIN(first.line, second.line));
}

static void define_symbol(RpChecker *checker, RpSymbol *symbol, RpSourceLocation location) {
  symbol->module = checker->module;
  symbol->location = location;
  const RpSymbol *previous = g_hash_table_lookup(checker->top_level, symbol->name);
  if (previous) {
    report_duplicate(checker, symbol->name, previous->location, location);
    return;
  }
  symbol->exported = !checker->syntax->exports;
  g_hash_table_insert(checker->top_level, (void *)symbol->name, symbol);
}

static void define_type(RpChecker *checker, GHashTable *types, RpDataDeclaration *data) {
  const RpDataDeclaration *previous = g_hash_table_lookup(types, data->type.name);
  if (previous)
    report_duplicate(checker, data->type.name, previous->location, data->location);
  else
    g_hash_table_insert(types, (void *)data->type.name, data);
  for (uint32_t i = 0; i < data->type.constructor_count; i++)
    define_symbol(checker, rp_make_constructor_symbol(checker, &data->type.constructors[i]),
                  data->constructors[i]->location);
}

static void define_value(RpChecker *checker, const RpDefinition *definition) {
  RpSymbol *symbol = rp_make_definition_symbol(checker, definition, false);
  const RpBinder *binder = definition->binder;
  define_symbol(checker, symbol, binder->location);
  if (symbol->kind != RP_SYMBOL_VARIABLE)
    return;
  const RpNode *body = definition->body;
  bool is_bytes = body->kind == RP_NODE_LITERAL && body->literal.kind == RP_ATOM_BYTES;
  RpRep rep = is_bytes ? RP_REP_ADDRESS : RP_REP_POINTER;
  symbol->value = rp_shape_from_rep(checker->shapes, rep);
  if (binder->rep && binder->rep != rep) {
    rp_checker_report_error(checker, binder->location, "the constant `%s` can only be %s",
                            symbol->name, is_bytes ? "addr" : "ptr, unless it is a bytes literal");
    symbol->value = rp_shape_from_rep(checker->shapes, is_bytes ? rep : binder->rep);
  }
}

static void export_name(RpChecker *checker, GHashTable *types, const RpLocatedName *located_name) {
  const char *name = located_name->name->text;
  RpSymbol *symbol = g_hash_table_lookup(checker->top_level, name);
  const RpDataDeclaration *data = g_hash_table_lookup(types, name);
  if (symbol)
    symbol->exported = true;
  for (uint32_t i = 0; data && i < data->type.constructor_count; i++)
    ((RpSymbol *)g_hash_table_lookup(checker->top_level, data->type.constructors[i].name))
        ->exported = true;
  if (symbol || data)
    return;
  RpSuggestion suggestion = {.unknown_name = name};
  if (!rp_diagnostics_is_full(checker->diagnostics)) {
    rp_suggestion_add_keys(&suggestion, checker->top_level);
    rp_suggestion_add_keys(&suggestion, types);
  }
  rp_checker_report_error(checker, located_name->location,
                          "`%s` is exported, but this module does not define it%s", name,
                          rp_format_suggestion(checker, &suggestion));
}

static void infer_module(RpChecker *checker) {
  const RpSyntax *syntax = checker->syntax;
  g_autoptr(GHashTable) types = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < syntax->types->len; i++)
    define_type(checker, types, syntax->types->pdata[i]);
  for (unsigned i = 0; i < syntax->foreigns->len; i++) {
    const RpForeignDeclaration *declaration = syntax->foreigns->pdata[i];
    if (declaration->foreign.style != RP_FOREIGN_EXPORT)
      define_symbol(checker, rp_make_foreign_symbol(checker, &declaration->foreign),
                    declaration->name.location);
  }
  for (unsigned i = 0; i < syntax->definitions->len; i++)
    define_value(checker, syntax->definitions->pdata[i]);
  for (unsigned i = 0; syntax->exports && i < syntax->exports->len; i++)
    export_name(checker, types, syntax->exports->pdata[i]);
  rp_resolve_definitions(checker);
  rp_infer_definitions(checker);
}

// Checks a `symbol` that C or the runtime calls. `results` is NULL if any results are allowed.
static void check_callable(RpChecker *checker, const RpSymbol *symbol, RpSourceLocation location,
                           const char *params, const char *results) {
  if (symbol == checker->unresolved)
    return;
  if (symbol->kind != RP_SYMBOL_FUNCTION &&
      (symbol->kind != RP_SYMBOL_VARIABLE ||
       *rp_shape_get_results(symbol->value) != RP_REP_POINTER)) {
    rp_checker_report_error(checker, location, "`%s` must be a function defined in STG",
                            symbol->name);
    return;
  }
  for (size_t i = 0; symbol->params && symbol->params[i] && params[i]; i++) {
    if (rp_get_lazy_rep((RpRep)symbol->params[i]) != (RpRep)params[i]) {
      rp_checker_report_error(
          checker, location, "`%s` is called with %s as argument %zu, but takes %s", symbol->name,
          rp_get_rep_name((RpRep)params[i]), i + 1, rp_get_rep_name((RpRep)symbol->params[i]));
      return;
    }
  }
  if (!results || !symbol->params || strlen(symbol->params) < strlen(params))
    return;
  const char *actual =
      strlen(symbol->params) > strlen(params) ? "p" : rp_shape_get_results(symbol->results);
  if (actual && strcmp(actual, results) != 0)
    rp_checker_report_error(checker, location, "`%s` must return %s to C, but returns %s",
                            symbol->name, rp_describe_results(checker, results),
                            rp_describe_results(checker, actual));
}

static void check_foreign_exports(RpChecker *checker) {
  g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < checker->syntax->foreigns->len; i++) {
    RpForeignDeclaration *declaration = checker->syntax->foreigns->pdata[i];
    const RpForeign *foreign = &declaration->foreign;
    RpSourceLocation location = declaration->name.location;
    if (foreign->style != RP_FOREIGN_EXPORT)
      continue;
    if (!g_hash_table_add(symbols, (void *)foreign->symbol))
      rp_checker_report_error(checker, location, "the C name `%s` is exported twice",
                              foreign->symbol);
    declaration->exported =
        rp_look_up_global(checker, &(RpReference){.name = declaration->name.name}, location);
    check_callable(checker, declaration->exported, location,
                   rp_arena_printf(checker->arena, "%sv", foreign->params),
                   *foreign->results ? foreign->results : nullptr);
  }
}

static RpSymbol *find_entry(RpChecker *checker, const char *name, const char *params,
                            const char *example) {
  RpSymbol *symbol = rp_find_unqualified(checker, name, start_of_file);
  if (symbol)
    check_callable(checker, symbol, symbol->location.line ? symbol->location : start_of_file,
                   params, nullptr);
  else
    rp_checker_report_error(checker, start_of_file,
                            "a program must define or import `%s`, as in `%s %s = ...;`", name,
                            name, example);
  return symbol;
}

RpChecker *rp_check(RpArena *arena, RpDiagnostics *diagnostics, const RpSyntax *syntax,
                    const RpInterface *const *imports, RpExportIndex *export_index,
                    const char *expected_name, RpRole role) {
  const char *name = rp_syntax_get_module_name(syntax);
  if (expected_name && !syntax->module.name)
    name = rp_arena_printf(arena, "%s", expected_name);
  RpChecker *checker = checker_new(arena, diagnostics, syntax, imports, name);
  checker->export_index = export_index;
  if (expected_name && strcmp(name, expected_name) != 0)
    rp_checker_report_error(checker, syntax->module.location,
                            "this module is imported as `%s`, but is named `%s`", expected_name,
                            name);
  for (unsigned i = 0; i < syntax->types->len; i++)
    ((RpDataDeclaration *)syntax->types->pdata[i])->type.module = name;
  infer_module(checker);
  rp_check_definitions(checker);
  check_foreign_exports(checker);
  if (role == RP_ROLE_PROGRAM) {
    checker->main = find_entry(checker, "main", "", "()");
    checker->run_main = find_entry(checker, "runMain", "pv", "main ()");
  }
  if (role != RP_ROLE_PLAIN)
    checker->runtime_error = find_entry(checker, "runtimeError", "wa", "kind::word message::addr");
  if (role == RP_ROLE_LIBRARY)
    checker->host_names = rp_collect_host_names(checker);
  return checker;
}

RpChecker *rp_infer_without_imports(RpArena *arena, const RpSyntax *syntax) {
  RpChecker *checker = checker_new(arena, rp_diagnostics_new(arena), syntax, nullptr,
                                   rp_syntax_get_module_name(syntax));
  infer_module(checker);
  return checker;
}

// Note [Hidden primops]
// An interface is computed without the module's imports, so it assumes that a primop's name refers
// to the primop. If an import shadows a primop, the interface may state the wrong results.
void rp_check_published_results(RpChecker *checker) {
  if (!checker->has_shadowed_primop)
    return;
  const RpChecker *standalone = rp_infer_without_imports(checker->arena, checker->syntax);
  for (unsigned i = 0; i < checker->syntax->definitions->len; i++) {
    const char *name = ((RpDefinition *)checker->syntax->definitions->pdata[i])->binder->name->text;
    const RpSymbol *actual = g_hash_table_lookup(checker->top_level, name);
    const RpSymbol *published = g_hash_table_lookup(standalone->top_level, name);
    const char *results = rp_shape_get_results(published->results);
    if (actual->exported && results &&
        g_strcmp0(results, rp_shape_get_results(actual->results)) != 0)
      rp_checker_report_error(
          checker, actual->location,
          "the results of `%s` depend on an import that hides a primop; state them, or "
          "qualify the name",
          name);
  }
}
