#include "stg/normalise/normaliser.h"

static void add_foreign_exports(RpNormaliser *normaliser, const RpSyntax *syntax) {
  for (unsigned i = 0; i < syntax->foreigns->len; i++) {
    RpForeignDeclaration *declaration = syntax->foreigns->pdata[i];
    if (declaration->exported) {
      declaration->foreign.exported = rp_get_symbol_atom(normaliser, declaration->exported).var;
      if (declaration->foreign.exported->binding)
        declaration->foreign.exported->binding->exported = true;
      g_ptr_array_add(normaliser->module->exports, &declaration->foreign);
    }
  }
}

// entry () = runMain main ()
static void add_entry(RpNormaliser *normaliser, const RpChecker *checker) {
  RpModule *module = normaliser->module;
  const char *name = "entry";
  while (g_hash_table_contains(checker->top_level, name))
    name = rp_arena_printf(module->arena, "%s'", name);
  module->entry = rp_var_new(module, name, RP_REP_POINTER);
  module->entry->module = module->name;

  RpSourceLocation location =
      checker->main->location.line ? checker->main->location : (RpSourceLocation){1, 1};
  RpPosition position = rp_make_source_position(normaliser, nullptr, location);
  RpBinding *binding = rp_binding_new(module, RP_BINDING_FUNCTION, module->entry, position);
  binding->exported = true;
  binding->params = rp_wrap_var(module, rp_var_new(module, "_", RP_REP_VOID));
  RpExpr *call = binding->body = rp_expr_new(module, RP_EXPR_CALL, position);
  call->head = rp_get_symbol_atom(normaliser, checker->run_main);
  call->args = rp_atoms_new(module, 2);
  call->args.items[0] = rp_get_symbol_atom(normaliser, checker->main);
  call->args.items[1] = (RpAtom){.kind = RP_ATOM_VOID};
  g_ptr_array_add(module->bindings, binding);
}

static void add_host_exports(RpNormaliser *normaliser, GHashTable *host_names) {
  RpModule *module = normaliser->module;
  module->host_symbols = rp_arena_list_new(module->arena);
  g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(host_names), (GCompareFunc)g_strcmp0);
  for (const GList *name = names; name; name = name->next) {
    RpSymbol *symbol = g_hash_table_lookup(host_names, name->data);
    RpHostSymbol *host_symbol = RP_NEW(module->arena, RpHostSymbol, 1);
    host_symbol->name = name->data;
    if (symbol->kind == RP_SYMBOL_CONSTRUCTOR)
      host_symbol->constructor = symbol->constructor;
    else
      host_symbol->var = rp_get_symbol_atom(normaliser, symbol).var;
    g_ptr_array_add(module->host_symbols, host_symbol);
  }
}

RpModule *rp_normalise(const RpChecker *checker) {
  const RpSyntax *syntax = checker->syntax;
  RpModule *module = rp_module_new(checker->arena, checker->module);
  RpNormaliser normaliser = {.module = module, .path = syntax->source.path, .function = "main"};
  for (unsigned i = 0; i < syntax->types->len; i++)
    g_ptr_array_add(module->types, &((RpDataDeclaration *)syntax->types->pdata[i])->type);
  RpBindings bindings =
      rp_normalise_group(&normaliser, (RpDefinitions){(RpDefinition **)syntax->definitions->pdata,
                                                      syntax->definitions->len});
  for (uint32_t i = 0; i < bindings.count; i++)
    g_ptr_array_add(module->bindings, bindings.items[i]);
  add_foreign_exports(&normaliser, syntax);
  if (checker->main)
    add_entry(&normaliser, checker);
  if (checker->runtime_error)
    module->runtime_error = rp_get_symbol_atom(&normaliser, checker->runtime_error).var;
  if (checker->host_names)
    add_host_exports(&normaliser, checker->host_names);
  return module;
}
