// Expressions in tail position.
#include <string.h>

#include "stg/normalise/normaliser.h"

RpPosition rp_make_source_position(const RpNormaliser *normaliser, const RpPosition *origin,
                                   RpSourceLocation location) {
  RpPosition position = origin ? *origin
                               : (RpPosition){.file = normaliser->path,
                                              .line = location.line,
                                              .column = location.column};
  position.is_own = true;
  position.module = normaliser->module->name;
  if (!position.function)
    position.function = normaliser->function;
  return position;
}

RpExpr *rp_append_expression(RpNormaliser *normaliser, RpExprKind kind, RpPosition position) {
  RpExpr *expr = *normaliser->hole = rp_expr_new(normaliser->module, kind, position);
  normaliser->hole = &expr->body;
  return expr;
}

static RpAtoms remove_void_atoms(RpAtoms atoms) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < atoms.count; i++)
    if (atoms.items[i].kind != RP_ATOM_VOID)
      atoms.items[count++] = atoms.items[i];
  return (RpAtoms){atoms.items, count};
}

void rp_append_return(RpNormaliser *normaliser, RpAtom atom, RpPosition position) {
  RpAtoms results = rp_wrap_atom(normaliser->module, atom);
  rp_append_expression(normaliser, RP_EXPR_RETURN, position)->args = remove_void_atoms(results);
}

RpVar *rp_append_bind(RpNormaliser *normaliser, RpExpr *bound, const char *name, RpRep rep,
                      RpPosition position) {
  RpVar *var = rp_var_new(normaliser->module, name, rep);
  RpExpr *bind = rp_append_expression(normaliser, RP_EXPR_BIND, position);
  bind->bound = bound;
  if (rep != RP_REP_VOID)
    bind->vars = rp_wrap_var(normaliser->module, var);
  return var;
}

RpCallSite rp_get_call_site(const RpNode *node) {
  bool has_args = node->kind == RP_NODE_APPLY;
  RpCallSite call = {.callee = rp_get_known_callee(has_args ? node->apply.head : node)};
  if (has_args)
    call.args = node->apply.args;
  call.is_saturated = call.callee && strlen(call.callee->params) == call.args.count;
  return call;
}

void rp_append_operation(RpNormaliser *normaliser, const RpSymbol *callee, RpAtoms args,
                         RpPosition position) {
  if (callee->kind == RP_SYMBOL_CONSTRUCTOR) {
    RpAtom value = rp_append_constructor(normaliser, callee->constructor, args, "_", position);
    rp_append_return(normaliser, value, position);
    return;
  }
  bool is_primop = callee->kind == RP_SYMBOL_PRIMOP;
  RpExpr *expr =
      rp_append_expression(normaliser, is_primop ? RP_EXPR_PRIMOP : RP_EXPR_FOREIGN, position);
  if (is_primop)
    expr->primop = callee->primop;
  else
    expr->foreign = callee->foreign;
  // An operation without parameters is applied to `()`, which is dropped here.
  if (*(is_primop ? callee->primop->arguments : callee->foreign->params))
    expr->args = args;
}

static void append_transfer(RpNormaliser *normaliser, RpExprKind kind, const RpNode *node,
                            RpAtom head) {
  RpAtoms args = rp_atomise_operands(normaliser, rp_get_call_site(node).args, kind == RP_EXPR_CALL);
  RpExpr *expr = rp_append_expression(normaliser, kind, rp_get_node_position(normaliser, node));
  expr->head = head;
  expr->args = args;
}

static void normalise_value(RpNormaliser *normaliser, const RpNode *node) {
  RpAtom atom = rp_atomise(normaliser, node, RP_REP_POINTER, "_");
  RpPosition position = rp_get_node_position(normaliser, node);
  if (rp_get_rep(atom) == RP_REP_POINTER)
    rp_append_expression(normaliser, RP_EXPR_EVAL, position)->head = atom;
  else
    rp_append_return(normaliser, atom, position);
}

static void normalise_call(RpNormaliser *normaliser, const RpNode *node) {
  RpCallSite call = rp_get_call_site(node);
  RpSymbolKind kind = call.callee ? call.callee->kind : RP_SYMBOL_VARIABLE;
  if (kind == RP_SYMBOL_JOIN) {
    append_transfer(normaliser, RP_EXPR_JUMP, node, call.callee->atom);
  } else if (!call.args.count) {
    normalise_value(normaliser, node);
  } else if (kind == RP_SYMBOL_VARIABLE || kind == RP_SYMBOL_FUNCTION) {
    const RpNode *head = node->apply.head;
    RpRep rep = rp_is_atomic(head) ? RP_REP_POINTER : RP_REP_EVALUATED;
    append_transfer(normaliser, RP_EXPR_CALL, node, rp_atomise(normaliser, head, rep, "_"));
  } else if (!call.is_saturated) {
    RpAtom function = rp_atomise(normaliser, node->apply.head, RP_REP_POINTER, "_");
    append_transfer(normaliser, RP_EXPR_CALL, node, function);
  } else if (kind == RP_SYMBOL_PRIMOP && call.callee->primop->style == RP_STYLE_SYNTAX) {
    rp_normalise_tag_to_enum(normaliser, node);
  } else {
    rp_append_operation(normaliser, call.callee, rp_atomise_operands(normaliser, call.args, false),
                        rp_get_node_position(normaliser, node));
  }
}

void rp_normalise_tail(RpNormaliser *normaliser, const RpNode *node) {
  switch (node->kind) {
  case RP_NODE_NAME:
  case RP_NODE_APPLY:
    normalise_call(normaliser, node);
    break;
  case RP_NODE_LITERAL:
  case RP_NODE_LAMBDA:
  case RP_NODE_LIST:
    normalise_value(normaliser, node);
    break;
  case RP_NODE_TUPLE: {
    RpAtoms results = remove_void_atoms(rp_atomise_operands(normaliser, node->components, false));
    rp_append_expression(normaliser, RP_EXPR_RETURN, rp_get_node_position(normaliser, node))->args =
        results;
    break;
  }
  case RP_NODE_LET:
  case RP_NODE_JOIN:
    rp_normalise_let(normaliser, node);
    break;
  case RP_NODE_CASE:
    rp_normalise_case(normaliser, node);
    break;
  case RP_NODE_IF:
    rp_normalise_if(normaliser, node);
    break;
  }
}

RpExpr *rp_normalise_subexpression(RpNormaliser *normaliser, const RpNode *node) {
  RpExpr *expr = nullptr;
  RpNormaliser inner = *normaliser;
  inner.hole = &expr;
  rp_normalise_tail(&inner, node);
  return expr;
}
