// Lets, joins and the top level.
#include "stg/normalise/normaliser.h"

RpBinding *rp_append_let(RpNormaliser *normaliser, RpBindingKind kind, const char *name,
                         RpPosition position) {
  RpModule *module = normaliser->module;
  RpBinding *binding =
      rp_binding_new(module, kind, rp_var_new(module, name, RP_REP_POINTER), position);
  rp_append_expression(normaliser, RP_EXPR_LET, position)->bindings =
      rp_wrap_binding(module, binding);
  return binding;
}

static RpRep get_binder_rep(const RpBinder *binder) {
  if (binder->rep)
    return binder->rep;
  return binder->symbol->params ? RP_REP_POINTER
                                : (RpRep)*rp_shape_get_results(binder->symbol->value);
}

RpVar *rp_make_binder_var(RpNormaliser *normaliser, const RpBinder *binder) {
  RpVar *var = rp_var_new(normaliser->module, binder->symbol->name, get_binder_rep(binder));
  var->module = binder->symbol->module;
  binder->symbol->atom = rp_make_atom(var);
  return var;
}

// Returns the normaliser for the body of `binding`. Positions name a local function
// `outermost.name`; a lambda, thunk or join point takes the name of the enclosing function.
static RpNormaliser make_body_normaliser(const RpNormaliser *normaliser, const RpBinding *binding) {
  RpNormaliser inner = *normaliser;
  RpArena *arena = normaliser->module->arena;
  const char *name = rp_get_source_name(arena, binding->var->name);
  if (binding->var->module)
    inner.function = inner.outermost = name;
  else if (binding->kind == RP_BINDING_FUNCTION && *name)
    inner.function = rp_arena_printf(arena, "%s.%s", inner.outermost, name);
  return inner;
}

void rp_define_code(RpNormaliser *normaliser, RpBinding *binding, const RpDefinition *definition) {
  binding->params = rp_vars_new(normaliser->module, definition->params.count);
  for (uint32_t i = 0; i < definition->params.count; i++)
    binding->params.items[i] = rp_make_binder_var(normaliser, definition->params.items[i]);
  RpNormaliser inner = make_body_normaliser(normaliser, binding);
  binding->position.function =
      rp_make_source_position(&inner, definition->origin, (RpSourceLocation){0}).function;
  binding->body = rp_normalise_subexpression(&inner, definition->body);
}

static void declare_binding(RpNormaliser *normaliser, RpSymbol *symbol);

// Whether `body` is a constructor application that needs no other evaluation or allocation. A
// strict field may be another member of the group, so that member is declared first.
static bool is_flat_construction(RpNormaliser *normaliser, const RpNode *body) {
  RpCallSite call = rp_get_call_site(body);
  if (!rp_is_construction(call) || !call.args.count)
    return false;
  for (uint32_t i = 0; i < call.args.count; i++) {
    const RpNode *field = call.args.items[i];
    if (!rp_is_atomic(field))
      return false;
    if (field->passed_as == RP_REP_EVALUATED && field->kind == RP_NODE_NAME &&
        field->reference.symbol->needs_binding)
      declare_binding(normaliser, field->reference.symbol);
    if (!rp_is_value(normaliser, field, field->passed_as))
      return false;
  }
  return true;
}

static RpBindingKind choose_binding_kind(RpNormaliser *normaliser, const RpSymbol *symbol) {
  if (symbol->params)
    return symbol->kind == RP_SYMBOL_JOIN ? RP_BINDING_JOIN : RP_BINDING_FUNCTION;
  if (symbol->atom.var->rep == RP_REP_ADDRESS)
    return RP_BINDING_BYTES;
  if (is_flat_construction(normaliser, symbol->definition->body))
    return RP_BINDING_CONSTRUCTOR;
  return symbol->definition->once ? RP_BINDING_SINGLE_ENTRY : RP_BINDING_THUNK;
}

static RpPosition get_definition_position(const RpNormaliser *normaliser,
                                          const RpDefinition *definition) {
  return rp_make_source_position(normaliser, definition->origin, definition->binder->location);
}

static void declare_binding(RpNormaliser *normaliser, RpSymbol *symbol) {
  symbol->needs_binding = false;
  RpBinding *binding =
      rp_binding_new(normaliser->module, choose_binding_kind(normaliser, symbol), symbol->atom.var,
                     get_definition_position(normaliser, symbol->definition));
  binding->exported = symbol->exported;
}

static void define_binding(RpNormaliser *normaliser, RpBinding *binding,
                           const RpDefinition *definition) {
  if (binding->kind == RP_BINDING_CONSTRUCTOR) {
    RpCallSite call = rp_get_call_site(definition->body);
    binding->constructor = call.callee->constructor;
    binding->fields = rp_atomise_operands(normaliser, call.args, false);
  } else if (binding->kind == RP_BINDING_BYTES) {
    binding->fields = rp_wrap_atom(normaliser->module, definition->body->literal);
  } else {
    rp_define_code(normaliser, binding, definition);
  }
}

RpBindings rp_normalise_group(RpNormaliser *normaliser, RpDefinitions definitions) {
  RpBindings bindings = {RP_NEW(normaliser->module->arena, RpBinding *, definitions.count),
                         definitions.count};
  for (uint32_t i = 0; i < definitions.count; i++) {
    rp_make_binder_var(normaliser, definitions.items[i]->binder);
    definitions.items[i]->binder->symbol->needs_binding = true;
  }
  for (uint32_t i = 0; i < definitions.count; i++) {
    RpSymbol *symbol = definitions.items[i]->binder->symbol;
    if (symbol->needs_binding)
      declare_binding(normaliser, symbol);
    bindings.items[i] = symbol->atom.var->binding;
  }
  for (uint32_t i = 0; i < definitions.count; i++)
    define_binding(normaliser, bindings.items[i], definitions.items[i]);
  return bindings;
}

// A variable that does not depend on itself is treated like an argument.
static void normalise_variable(RpNormaliser *normaliser, const RpDefinition *definition) {
  RpSymbol *symbol = definition->binder->symbol;
  symbol->atom =
      rp_atomise(normaliser, definition->body, get_binder_rep(definition->binder), symbol->name);
  RpBinding *binding = rp_is_atomic(definition->body) || symbol->atom.kind != RP_ATOM_VAR
                           ? nullptr
                           : symbol->atom.var->binding;
  if (!binding)
    return;
  if (definition->once && binding->kind == RP_BINDING_THUNK)
    binding->kind = RP_BINDING_SINGLE_ENTRY;
  const char *function = binding->position.function;
  binding->position = get_definition_position(normaliser, definition);
  binding->position.function = function;
}

static void normalise_component(RpNormaliser *normaliser, const RpNode *node, RpComponent group) {
  const RpDefinition *first = node->let.definitions.items[group.nodes[0]];
  if (!group.recursive && !first->binder->symbol->params) {
    normalise_variable(normaliser, first);
    return;
  }
  RpDefinitions members = {RP_NEW(normaliser->module->arena, RpDefinition *, group.count),
                           group.count};
  for (uint32_t i = 0; i < group.count; i++)
    members.items[i] = node->let.definitions.items[group.nodes[i]];
  RpExpr *expr =
      rp_append_expression(normaliser, node->kind == RP_NODE_LET ? RP_EXPR_LET : RP_EXPR_JOIN,
                           get_definition_position(normaliser, first));
  expr->recursive = group.recursive;
  expr->bindings = rp_normalise_group(normaliser, members);
}

void rp_normalise_let(RpNormaliser *normaliser, const RpNode *node) {
  for (uint32_t i = 0; i < node->let.groups.count; i++)
    normalise_component(normaliser, node, node->let.groups.items[i]);
  rp_normalise_tail(normaliser, node->let.body);
}
