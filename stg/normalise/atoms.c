// Converts an expression to an atom, by referring to it, allocating it or evaluating it.
#include <string.h>

#include "stg/normalise/normaliser.h"

RpAtom rp_get_symbol_atom(RpNormaliser *normaliser, RpSymbol *symbol) {
  if (symbol->kind == RP_SYMBOL_CONSTRUCTOR)
    return (RpAtom){.kind = RP_ATOM_NULLARY, .constructor = symbol->constructor};
  if (symbol->is_void)
    return (RpAtom){.kind = RP_ATOM_VOID};
  if (symbol->atom.kind == RP_ATOM_VAR && !symbol->atom.var) {
    g_assert(symbol->module); // Only an import is used before it has a variable.
    RpRep rep = symbol->params ? RP_REP_EVALUATED : (RpRep)*rp_shape_get_results(symbol->value);
    RpVar *var = symbol->atom.var = rp_var_new(normaliser->module, symbol->name, rep);
    var->module = symbol->module;
    var->imported_params = symbol->params;
  }
  return symbol->atom;
}

bool rp_is_atomic(const RpNode *node) {
  if (node->kind != RP_NODE_NAME)
    return node->kind == RP_NODE_LITERAL;
  const RpSymbol *symbol = node->reference.symbol;
  return symbol->kind == RP_SYMBOL_VARIABLE || symbol->kind == RP_SYMBOL_FUNCTION ||
         (symbol->kind == RP_SYMBOL_CONSTRUCTOR && !*symbol->params);
}

static RpAtom get_atom(RpNormaliser *normaliser, const RpNode *node) {
  return node->kind == RP_NODE_LITERAL ? node->literal
                                       : rp_get_symbol_atom(normaliser, node->reference.symbol);
}

RpAtom rp_ensure_evaluated(RpNormaliser *normaliser, RpAtom atom, RpPosition position) {
  if (rp_get_rep(atom) != RP_REP_POINTER)
    return atom;
  RpExpr *eval = rp_make_eval(normaliser->module, position, atom);
  return rp_make_atom(rp_append_bind(normaliser, eval, atom.var->name, RP_REP_EVALUATED, position));
}

bool rp_is_value(RpNormaliser *normaliser, const RpNode *node, RpRep rep) {
  if (rp_is_atomic(node))
    return rep != RP_REP_EVALUATED || rp_get_rep(get_atom(normaliser, node)) == rep;
  if (node->kind == RP_NODE_NAME || node->kind == RP_NODE_LAMBDA || node->kind == RP_NODE_LIST)
    return true;
  RpCallSite call = rp_get_call_site(node);
  if (!rp_is_construction(call))
    return false;
  for (uint32_t i = 0; i < call.args.count; i++) {
    const RpNode *field = call.args.items[i];
    if (field->passed_as != RP_REP_POINTER && !rp_is_value(normaliser, field, field->passed_as))
      return false;
  }
  return true;
}

RpAtom rp_append_constructor(RpNormaliser *normaliser, const RpConstructor *constructor,
                             RpAtoms fields, const char *name, RpPosition position) {
  RpBinding *binding = rp_append_let(normaliser, RP_BINDING_CONSTRUCTOR, name, position);
  binding->constructor = constructor;
  binding->fields = fields;
  return rp_make_atom(binding->var);
}

// Allocates from the last element to the first, so that few variables are live at a time.
static RpAtom atomise_list(RpNormaliser *normaliser, const RpNode *node, const char *name) {
  RpAtom tail = {.kind = RP_ATOM_NULLARY, .constructor = node->list.nil};
  for (uint32_t i = node->list.elements.count; i-- > 0;) {
    RpAtoms fields = rp_atoms_new(normaliser->module, 2);
    fields.items[0] = rp_atomise(normaliser, node->list.elements.items[i], RP_REP_POINTER, "_");
    fields.items[1] = tail;
    tail = rp_append_constructor(normaliser, node->list.cons, fields, i ? "_" : name,
                                 rp_get_node_position(normaliser, node));
  }
  return tail;
}

// Eta-expands a constructor, primop or foreign function that is used without arguments.
static RpAtom atomise_operation(RpNormaliser *normaliser, const RpSymbol *callee,
                                RpPosition position) {
  RpBinding *binding = rp_append_let(normaliser, RP_BINDING_FUNCTION, callee->name, position);
  uint32_t arity = (uint32_t)strlen(callee->params);
  binding->params = rp_vars_new(normaliser->module, arity);
  for (uint32_t i = 0; i < arity; i++)
    binding->params.items[i] = rp_var_new(normaliser->module, "_", (RpRep)callee->params[i]);
  RpNormaliser inner = *normaliser;
  inner.hole = &binding->body;
  rp_append_operation(&inner, callee, rp_make_atoms(normaliser->module, binding->params), position);
  return rp_make_atom(binding->var);
}

RpAtom rp_atomise(RpNormaliser *normaliser, const RpNode *node, RpRep rep, const char *name) {
  RpPosition position = rp_get_node_position(normaliser, node);
  if (rp_is_atomic(node)) {
    RpAtom atom = get_atom(normaliser, node);
    return rep == RP_REP_EVALUATED ? rp_ensure_evaluated(normaliser, atom, position) : atom;
  }
  if (node->kind == RP_NODE_NAME)
    return atomise_operation(normaliser, node->reference.symbol, position);
  if (node->kind == RP_NODE_LIST)
    return atomise_list(normaliser, node, name);
  if (node->kind == RP_NODE_LAMBDA) {
    RpBinding *function = rp_append_let(normaliser, RP_BINDING_FUNCTION, name, position);
    rp_define_code(normaliser, function, node->lambda);
    return rp_make_atom(function->var);
  }
  RpCallSite call = rp_get_call_site(node);
  if (rp_is_construction(call) && (rep == RP_REP_EVALUATED || rp_is_value(normaliser, node, rep)))
    return rp_append_constructor(normaliser, call.callee->constructor,
                                 rp_atomise_operands(normaliser, call.args, false), name, position);
  RpExpr *code = rp_normalise_subexpression(normaliser, node);
  if (rep != RP_REP_POINTER)
    return rp_make_atom(rp_append_bind(normaliser, code, name, rep, position));
  RpBinding *thunk = rp_append_let(normaliser, RP_BINDING_THUNK, name, position);
  thunk->body = code;
  return rp_make_atom(thunk->var);
}

// Lazy operands are allocated last, so that they are not live while the others are evaluated.
RpAtoms rp_atomise_operands(RpNormaliser *normaliser, RpNodes nodes, bool callee_evaluates) {
  RpAtoms atoms = rp_atoms_new(normaliser->module, nodes.count);
  for (uint32_t i = 0; i < nodes.count; i++) {
    const RpNode *node = nodes.items[i];
    if (callee_evaluates && rp_is_atomic(node))
      atoms.items[i] = get_atom(normaliser, node);
    else if (node->passed_as != RP_REP_POINTER)
      atoms.items[i] = rp_atomise(normaliser, node, node->passed_as, "_");
  }
  for (uint32_t i = 0; i < nodes.count; i++)
    if (nodes.items[i]->passed_as == RP_REP_POINTER)
      atoms.items[i] = rp_atomise(normaliser, nodes.items[i], RP_REP_POINTER, "_");
  return atoms;
}
