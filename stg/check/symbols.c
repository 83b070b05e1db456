#include <string.h>

#include "stg/check/checker.h"
#include "stg/ir/format.h"

void rp_checker_report_error(RpChecker *checker, RpSourceLocation location, const char *format,
                             ...) {
  va_list arguments;
  va_start(arguments, format);
  rp_diagnostics_add(checker->diagnostics, &checker->syntax->source, location, format, arguments);
  va_end(arguments);
}

const char *rp_describe_results(RpChecker *checker, const char *results) {
  GString *out = g_string_new(nullptr);
  rp_format_results(out, results);
  return rp_arena_own(checker->arena, g_string_free(out, false), g_free);
}

RpSymbol *rp_symbol_new(RpChecker *checker, RpSymbolKind kind, const char *name) {
  RpSymbol *symbol = RP_NEW(checker->arena, RpSymbol, 1);
  symbol->kind = kind;
  symbol->name = name;
  symbol->value = rp_shape_from_rep(checker->shapes, RP_REP_POINTER);
  return symbol;
}

RpSymbol *rp_make_variable_symbol(RpChecker *checker, RpBinder *binder, RpRep rep) {
  RpSymbol *symbol =
      rp_symbol_new(checker, RP_SYMBOL_VARIABLE, binder->name ? binder->name->text : "_");
  symbol->location = binder->location;
  symbol->is_void = rep == RP_REP_VOID;
  symbol->value = rp_shape_from_rep(checker->shapes, rep);
  return binder->symbol = symbol;
}

RpSymbol *rp_make_definition_symbol(RpChecker *checker, const RpDefinition *definition,
                                    bool is_join) {
  RpBinders params = definition->params;
  bool is_code = is_join || params.count;
  RpSymbol *symbol = rp_make_variable_symbol(checker, definition->binder,
                                             is_code ? RP_REP_POINTER : definition->binder->rep);
  symbol->definition = definition;
  if (!is_code)
    return symbol;
  char *reps = RP_NEW(checker->arena, char, params.count + 1);
  for (uint32_t i = 0; i < params.count; i++)
    reps[i] = (char)(params.items[i]->rep ? params.items[i]->rep : RP_REP_POINTER);
  symbol->kind = is_join ? RP_SYMBOL_JOIN : RP_SYMBOL_FUNCTION;
  symbol->params = reps;
  symbol->results = definition->stated_results
                        ? rp_shape_from_results(checker->shapes, definition->stated_results)
                        : rp_shape_new_unknown(checker->shapes);
  if (is_join)
    symbol->value = nullptr;
  return symbol;
}

RpSymbol *rp_make_constructor_symbol(RpChecker *checker, const RpConstructor *constructor) {
  RpSymbol *symbol = rp_symbol_new(checker, RP_SYMBOL_CONSTRUCTOR, constructor->name);
  symbol->constructor = constructor;
  symbol->params = constructor->fields;
  symbol->results = symbol->value;
  return symbol;
}

RpSymbol *rp_make_foreign_symbol(RpChecker *checker, const RpForeign *foreign) {
  RpSymbol *symbol = rp_symbol_new(checker, RP_SYMBOL_FOREIGN, foreign->name);
  symbol->foreign = foreign;
  symbol->params = *foreign->params ? foreign->params : "v";
  symbol->results = rp_shape_from_results(checker->shapes, foreign->results);
  return symbol;
}

RpSymbol *rp_make_primop_symbol(RpChecker *checker, const RpPrimop *primop) {
  RpSymbol *symbol = rp_symbol_new(checker, RP_SYMBOL_PRIMOP, primop->name);
  char *params =
      rp_arena_printf(checker->arena, "%s", *primop->arguments ? primop->arguments : "v");
  for (char *letter = params; *letter; letter++)
    *letter = (char)rp_get_operand_rep(*letter);
  symbol->primop = primop;
  symbol->params = params;
  if (rp_primop_has_known_results(primop))
    symbol->results = rp_shape_from_results(checker->shapes, primop->results);
  return symbol;
}

static const RpDataType *copy_imported_type(RpChecker *checker, const char *module,
                                            const RpDataType *shared) {
  RpDataType *type = g_hash_table_lookup(checker->import_copies, shared);
  if (type)
    return type;
  type = rp_arena_copy(checker->arena, shared, sizeof *shared);
  type->module = module;
  type->constructors = rp_arena_copy(checker->arena, shared->constructors,
                                     shared->constructor_count * sizeof(RpConstructor));
  for (uint32_t i = 0; i < type->constructor_count; i++)
    type->constructors[i].type = type;
  g_hash_table_insert(checker->import_copies, (void *)shared, type);
  return type;
}

static RpSymbol *make_imported_symbol(RpChecker *checker, const char *module,
                                      const RpExport *export) {
  if (export->kind == RP_EXPORT_FOREIGN)
    return rp_make_foreign_symbol(checker, export->foreign);
  if (export->kind == RP_EXPORT_CONSTRUCTOR) {
    const RpDataType *type = copy_imported_type(checker, module, export->constructor->type);
    return rp_make_constructor_symbol(checker, &type->constructors[export->constructor->index]);
  }
  if (export->kind == RP_EXPORT_CONSTANT) {
    RpSymbol *symbol = rp_symbol_new(checker, RP_SYMBOL_VARIABLE, export->name);
    symbol->value = rp_shape_from_results(checker->shapes, export->results);
    return symbol;
  }
  RpSymbol *symbol = rp_symbol_new(checker, RP_SYMBOL_FUNCTION, export->name);
  symbol->params = export->params;
  symbol->results = rp_shape_from_results(checker->shapes, export->results);
  return symbol;
}

RpSymbol *rp_get_imported_symbol(RpChecker *checker, const char *module, const RpExport *export) {
  RpSymbol *symbol = g_hash_table_lookup(checker->import_copies, export);
  if (!symbol) {
    symbol = make_imported_symbol(checker, module, export);
    symbol->module = module;
    g_hash_table_insert(checker->import_copies, (void *)export, symbol);
  }
  return symbol;
}

const RpSymbol *rp_get_known_callee(const RpNode *head) {
  if (head->kind == RP_NODE_LAMBDA)
    return head->lambda->binder->symbol;
  return head->kind == RP_NODE_NAME && head->reference.symbol->params ? head->reference.symbol
                                                                      : nullptr;
}

bool rp_is_void(const RpNode *node) {
  return node->kind == RP_NODE_LITERAL
             ? node->literal.kind == RP_ATOM_VOID
             : node->kind == RP_NODE_NAME && node->reference.symbol->is_void;
}
