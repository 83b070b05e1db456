#include "stg/ir/clone.h"

#include "stg/ir/build.h"
#include "stg/ir/query.h"

typedef struct Cloner {
  RpModule *module;
  GHashTable *renamed;
} Cloner;

static RpVars rename_vars(const Cloner *cloner, RpVars vars) {
  RpVars fresh = rp_copy_vars(cloner->module, vars);
  for (uint32_t i = 0; i < vars.count; i++)
    g_hash_table_insert(cloner->renamed, vars.items[i], fresh.items[i]);
  return fresh;
}

static RpAtom clone_atom(const Cloner *cloner, RpAtom atom) {
  RpVar *renamed = g_hash_table_lookup(cloner->renamed, rp_get_var(atom));
  if (renamed)
    atom.var = renamed;
  return atom;
}

static RpAtoms clone_atoms(const Cloner *cloner, RpAtoms atoms) {
  RpAtoms copies = rp_atoms_new(cloner->module, atoms.count);
  for (uint32_t i = 0; i < atoms.count; i++)
    copies.items[i] = clone_atom(cloner, atoms.items[i]);
  return copies;
}

static RpBindings clone_bindings(const Cloner *cloner, RpBindings bindings) {
  RpArena *arena = cloner->module->arena;
  RpBindings copies = {RP_NEW(arena, RpBinding *, bindings.count), bindings.count};
  for (uint32_t i = 0; i < bindings.count; i++) {
    RpBinding *copy = copies.items[i] = rp_arena_copy(arena, bindings.items[i], sizeof(RpBinding));
    copy->var = rename_vars(cloner, (RpVars){&copy->var, 1}).items[0];
    copy->var->binding = copy;
    copy->params = rename_vars(cloner, copy->params);
  }
  RP_FOR_EACH(copy, copies) {
    copy->fields = clone_atoms(cloner, copy->fields);
  }
  return copies;
}

static void clone_expr(RpExpr **slot, void *context) {
  const Cloner *cloner = context;
  RpArena *arena = cloner->module->arena;
  RpExpr *copy = *slot = rp_arena_copy(arena, *slot, sizeof(RpExpr));
  if (rp_has_head(copy))
    copy->head = clone_atom(cloner, copy->head);
  copy->args = clone_atoms(cloner, copy->args);
  copy->vars = rename_vars(cloner, copy->vars);
  if (rp_is_scope(copy)) {
    copy->bindings = clone_bindings(cloner, copy->bindings);
  } else if (copy->kind == RP_EXPR_SWITCH) {
    RpAlternatives *alternatives = &copy->alternatives;
    alternatives->items =
        rp_arena_copy(arena, alternatives->items, alternatives->count * sizeof(RpAlternative));
    for (uint32_t i = 0; i < alternatives->count; i++)
      alternatives->items[i].fields = rename_vars(cloner, alternatives->items[i].fields);
  }
  rp_visit_children(copy, clone_expr, context);
}

RpExpr *rp_clone(RpModule *module, const RpExpr *expr) {
  g_autoptr(GHashTable) renamed = g_hash_table_new(nullptr, nullptr);
  RpExpr *copy = (RpExpr *)expr;
  clone_expr(&copy, &(Cloner){module, renamed});
  return copy;
}

RpBinding *rp_clone_with_values(RpModule *module, const RpBinding *binding, RpVar *const *values) {
  g_autoptr(GHashTable) renamed = g_hash_table_new(nullptr, nullptr);
  Cloner cloner = {module, renamed};
  RpVar *var = rp_var_new(module, binding->var->name, binding->var->rep);
  var->module = binding->var->module ? module->name : nullptr;
  RpBinding *copy = rp_binding_new(module, binding->kind, var, binding->position);
  copy->constructor = binding->constructor;
  copy->fields = rp_copy_atoms(module, binding->fields);
  for (uint32_t i = 0; i < binding->params.count; i++) {
    if (values && values[i])
      g_hash_table_insert(renamed, binding->params.items[i], values[i]);
    else
      RP_APPEND(module->arena, copy->params, binding->params.items[i]);
  }
  copy->params = rename_vars(&cloner, copy->params);
  copy->body = binding->body;
  if (copy->body)
    clone_expr(&copy->body, &cloner);
  return copy;
}

RpBinding *rp_clone_binding(RpModule *module, const RpBinding *binding) {
  return rp_clone_with_values(module, binding, nullptr);
}

RpExpr *rp_inline_call(RpModule *module, const RpBinding *callee, const RpExpr *call) {
  const RpBinding *copy = rp_clone_binding(module, callee);
  return rp_make_entry(module, call->position, copy->params, call->args, copy->body);
}

void rp_replace_with_constructor(RpModule *module, RpBinding *thunk, const RpBinding *object) {
  thunk->kind = RP_BINDING_CONSTRUCTOR;
  thunk->constructor = object->constructor;
  thunk->fields = rp_copy_atoms(module, object->fields);
  thunk->body = nullptr;
  thunk->var->rep = RP_REP_EVALUATED;
}
