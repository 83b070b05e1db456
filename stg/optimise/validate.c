#include "stg/optimise/validate.h"

#include <string.h>

#include "stg/ir/query.h"

typedef enum Scope { NEVER_BOUND, IN_SCOPE, OUT_OF_SCOPE } Scope;

typedef struct Validator {
  RpArena *arena;
  const char *pass;
  uint8_t *scope;    // by id
  uint32_t *context; // by id: the tail context that a join point belongs to
  uint32_t current_context;
  uint32_t context_count;
  RpPosition position;
} Validator;

static void require(const Validator *validator, bool condition, const char *invariant) {
  RpPosition position = validator->position;
  if (!condition)
    g_error("%s:%u:%u: after the pass `%s`, this invariant is violated: %s", position.file,
            position.line, position.column, validator->pass, invariant);
}

static void bind_var(Validator *validator, const RpVar *var) {
  require(validator, validator->scope[var->id] == NEVER_BOUND, "a variable is bound once");
  validator->scope[var->id] = IN_SCOPE;
  validator->context[var->id] = validator->current_context;
}

static void check_atoms(const Validator *validator, RpAtoms atoms) {
  RP_FOR_EACH(atom, atoms) {
    const RpVar *var = rp_get_var(atom);
    bool imported = var && var->module && !var->binding;
    require(validator, !var || imported || validator->scope[var->id] == IN_SCOPE,
            "a variable is in scope");
  }
}

static void check_operands(const Validator *validator, const char *reps, RpAtoms atoms) {
  require(validator, rp_reps_equal(reps, rp_get_atom_reps(validator->arena, atoms)),
          "the representations of fields and arguments agree");
  for (uint32_t i = 0; i < atoms.count; i++)
    require(validator,
            reps[i] != RP_REP_EVALUATED || rp_get_rep(atoms.items[i]) == RP_REP_EVALUATED,
            "a strict operand is evaluated");
}

static void check_expr(Validator *validator, const RpExpr *expr);

static void check_under(Validator *validator, RpVars vars, const RpExpr *body, bool new_context) {
  uint32_t outer = validator->current_context;
  if (new_context)
    validator->current_context = ++validator->context_count;
  RP_FOR_EACH(var, vars) {
    bind_var(validator, var);
  }
  check_expr(validator, body);
  RP_FOR_EACH(var, vars) {
    validator->scope[var->id] = OUT_OF_SCOPE;
  }
  validator->current_context = outer;
}

static void check_bindings(Validator *validator, RpBindings group, bool recursive) {
  for (uint32_t i = 0; recursive && i < group.count; i++)
    bind_var(validator, group.items[i]->var);
  RP_FOR_EACH(binding, group) {
    require(validator, binding->var->binding == binding, "a variable points to its binding");
    check_atoms(validator, binding->fields);
    if (binding->constructor && binding->kind == RP_BINDING_CONSTRUCTOR)
      check_operands(validator, binding->constructor->fields, binding->fields);
    if (binding->body)
      check_under(validator, binding->params, binding->body, binding->kind != RP_BINDING_JOIN);
  }
  for (uint32_t i = 0; !recursive && i < group.count; i++)
    bind_var(validator, group.items[i]->var);
}

static void check_scope(Validator *validator, const RpExpr *expr) {
  check_bindings(validator, expr->bindings, expr->recursive);
  check_expr(validator, expr->body);
  RP_FOR_EACH(binding, expr->bindings) {
    require(validator, (binding->kind == RP_BINDING_JOIN) == (expr->kind == RP_EXPR_JOIN),
            "join points and objects are in separate groups");
    validator->scope[binding->var->id] = OUT_OF_SCOPE;
  }
}

static void check_bind(Validator *validator, const RpExpr *expr) {
  RpExprKind kind = expr->bound->kind;
  require(validator,
          kind == RP_EXPR_EVAL || kind == RP_EXPR_CALL || kind == RP_EXPR_PRIMOP ||
              kind == RP_EXPR_FOREIGN || kind == RP_EXPR_CONTROL,
          "the code is flat");
  const char *results = rp_get_operation_results(validator->arena, expr->bound);
  require(validator,
          !results || strcmp(results, rp_get_var_reps(validator->arena, expr->vars)) == 0,
          "an operation's results are bound with their own representations");
  check_under(validator, (RpVars){0}, expr->bound, true);
  check_under(validator, expr->vars, expr->body, false);
}

static void check_switch(Validator *validator, const RpExpr *expr) {
  require(validator, rp_get_rep(expr->head) != RP_REP_POINTER, "a scrutinee is evaluated");
  RP_FOR_EACH(alternative, expr->alternatives) {
    check_under(validator, alternative.fields, alternative.body, false);
  }
  if (expr->body)
    check_expr(validator, expr->body);
}

static void check_jump(const Validator *validator, const RpExpr *expr) {
  const RpBinding *join = rp_get_binding(expr->head, RP_BINDING_JOIN);
  require(validator, join && validator->context[join->var->id] == validator->current_context,
          "a jump is in tail position of its join point");
  check_operands(validator, rp_get_var_reps(validator->arena, join->params), expr->args);
}

static void check_call(const Validator *validator, const RpExpr *expr) {
  const char *params = rp_get_known_params(validator->arena, expr->head);
  if (params && rp_reps_equal(params, rp_get_atom_reps(validator->arena, expr->args)))
    check_operands(validator, params, expr->args);
}

static void check_expr(Validator *validator, const RpExpr *expr) {
  validator->position = expr->position;
  check_atoms(validator, expr->args);
  if (rp_has_head(expr))
    check_atoms(validator, (RpAtoms){(RpAtom *)&expr->head, 1});
  if (rp_is_scope(expr))
    check_scope(validator, expr);
  else if (expr->kind == RP_EXPR_BIND)
    check_bind(validator, expr);
  else if (expr->kind == RP_EXPR_SWITCH)
    check_switch(validator, expr);
  else if (expr->kind == RP_EXPR_CALL)
    check_call(validator, expr);
  else if (expr->kind == RP_EXPR_JUMP)
    check_jump(validator, expr);
  else if (expr->kind == RP_EXPR_CONTROL)
    check_under(validator, expr->vars, expr->body, true);
}

void rp_validate(RpModule *module, const char *pass) {
  g_autofree uint8_t *scope = g_new0(uint8_t, module->var_count + 1);
  g_autofree uint32_t *context = g_new0(uint32_t, module->var_count + 1);
  Validator validator = {module->arena, pass, scope, context, .position.file = module->name};
  check_bindings(&validator, rp_get_top_level(module), true);
}
