#include "stg/ir/ir.h"

#include <string.h>

#include "stg/util/containers.h"

RpModule *rp_module_new(RpArena *arena, const char *name) {
  RpModule *module = RP_NEW(arena, RpModule, 1);
  *module = (RpModule){.arena = arena,
                       .name = name,
                       .types = rp_arena_list_new(arena),
                       .bindings = rp_arena_list_new(arena),
                       .exports = rp_arena_list_new(arena),
                       .imports = rp_arena_list_new(arena),
                       .unfoldings = rp_arena_list_new(arena)};
  return module;
}

void rp_report_module_limit(RpModule *module, RpPosition position, const char *what, size_t limit) {
  if (!module->limit_error)
    module->limit_error =
        rp_arena_printf(module->arena, "%s:%u:%u: error: too many %s: the limit is %zu\n",
                        position.file, position.line, position.column, what, limit);
}

RpVar *rp_var_new(RpModule *module, const char *name, RpRep rep) {
  RpVar *var = RP_NEW(module->arena, RpVar, 1);
  *var = (RpVar){.name = name, .id = module->var_count++, .rep = rep};
  return var;
}

RpVars rp_vars_new(RpModule *module, uint32_t count) {
  return (RpVars){RP_NEW(module->arena, RpVar *, count), count};
}

RpAtoms rp_atoms_new(RpModule *module, uint32_t count) {
  return (RpAtoms){RP_NEW(module->arena, RpAtom, count), count};
}

RpExpr *rp_expr_new(RpModule *module, RpExprKind kind, RpPosition position) {
  RpExpr *expr = RP_NEW(module->arena, RpExpr, 1);
  expr->kind = kind;
  expr->position = position;
  return expr;
}

RpBinding *rp_binding_new(RpModule *module, RpBindingKind kind, RpVar *var, RpPosition position) {
  RpBinding *binding = RP_NEW(module->arena, RpBinding, 1);
  *binding = (RpBinding){.kind = kind, .var = var, .position = position};
  var->binding = binding;
  if (kind == RP_BINDING_FUNCTION || kind == RP_BINDING_CONSTRUCTOR)
    var->rep = RP_REP_EVALUATED;
  return binding;
}

RpRep rp_get_rep(RpAtom atom) {
  switch (atom.kind) {
  case RP_ATOM_VAR:
    return atom.var->rep;
  case RP_ATOM_NULLARY:
    return RP_REP_EVALUATED;
  case RP_ATOM_WORD:
    return RP_REP_WORD;
  case RP_ATOM_FLOAT:
    return RP_REP_FLOAT;
  case RP_ATOM_DOUBLE:
    return RP_REP_DOUBLE;
  case RP_ATOM_BYTES:
  case RP_ATOM_LABEL:
    return RP_REP_ADDRESS;
  case RP_ATOM_VOID:
    break;
  }
  return RP_REP_VOID;
}

const char *rp_get_source_name(RpArena *arena, const char *name) {
  enum { MAX_NAME_BYTES = 100 };
  size_t length = strlen(name);
  const char *space = strrchr(name, ' ');
  if (space && space[1] && !space[1 + strspn(space + 1, "0123456789")])
    length = (size_t)(space - name);
  if (length > MAX_NAME_BYTES)
    length = (size_t)(g_utf8_find_prev_char(name, name + MAX_NAME_BYTES + 1) - name);
  return length == 1 && *name == '_' ? "" : rp_arena_printf(arena, "%.*s", (int)length, name);
}
