// Note [Interface text].
#include "stg/check/checker.h"

static void write_line(GString *out, RpExportKind kind, const char *params, const char *results,
                       const char *detail, const char *name) {
  g_autofree char *escaped = g_strescape(name, nullptr);
  g_string_append_printf(out, "%c\t%s\t%s\t%s\t%s\n", kind, params, results, detail, escaped);
}

static bool is_exported(const RpChecker *checker, const char *name) {
  const RpSymbol *symbol = g_hash_table_lookup(checker->top_level, name);
  return symbol && symbol->exported;
}

static void write_type(GString *out, const RpChecker *checker, const RpDataType *type) {
  uint32_t first = 0;
  while (first < type->constructor_count && !is_exported(checker, type->constructors[first].name))
    first++;
  if (first == type->constructor_count)
    return;
  g_autofree char *count = g_strdup_printf("%u", type->constructor_count);
  write_line(out, RP_EXPORT_TYPE, "", "", count, type->name);
  for (uint32_t i = 0; i < type->constructor_count; i++) {
    const RpConstructor *constructor = &type->constructors[i];
    write_line(out, RP_EXPORT_CONSTRUCTOR, constructor->fields, "",
               is_exported(checker, constructor->name) ? "" : "hidden", constructor->name);
  }
}

static void write_foreign(GString *out, const RpForeign *foreign) {
  g_autoptr(GString) detail = g_string_new(nullptr);
  g_string_append_c(detail, (char)('a' + foreign->style));
  g_string_append_c(detail, (char)('a' + foreign->c_result));
  for (size_t i = 0; foreign->c_params && foreign->params[i]; i++)
    g_string_append_c(detail, (char)('a' + foreign->c_params[i]));
  g_string_append(detail, foreign->symbol ? foreign->symbol : "");
  write_line(out, RP_EXPORT_FOREIGN, foreign->params, foreign->results, detail->str, foreign->name);
}

static void write_definition(GString *out, const RpSymbol *symbol) {
  if (symbol->kind == RP_SYMBOL_VARIABLE) {
    write_line(out, RP_EXPORT_CONSTANT, "", rp_shape_get_results(symbol->value), "", symbol->name);
    return;
  }
  const char *results = rp_shape_get_results(symbol->results);
  write_line(out, RP_EXPORT_FUNCTION, symbol->params, results ? results : "?", "", symbol->name);
}

char *rp_interface_write(RpArena *arena, const RpSyntax *syntax) {
  return rp_write_checked_interface(rp_infer_without_imports(arena, syntax));
}

char *rp_write_checked_interface(const RpChecker *checker) {
  const RpSyntax *syntax = checker->syntax;
  GString *out = g_string_new(RP_INTERFACE_FIRST_LINE);
  for (unsigned i = 0; i < syntax->types->len; i++)
    write_type(out, checker, &((const RpDataDeclaration *)syntax->types->pdata[i])->type);
  for (unsigned i = 0; i < syntax->foreigns->len; i++) {
    const RpForeign *foreign = &((const RpForeignDeclaration *)syntax->foreigns->pdata[i])->foreign;
    if (foreign->style != RP_FOREIGN_EXPORT && is_exported(checker, foreign->name))
      write_foreign(out, foreign);
  }
  for (unsigned i = 0; i < syntax->definitions->len; i++) {
    const RpSymbol *symbol = ((const RpDefinition *)syntax->definitions->pdata[i])->binder->symbol;
    if (symbol->exported)
      write_definition(out, symbol);
  }
  return g_string_free(g_string_append(out, RP_INTERFACE_LAST_LINE), false);
}
