// Specialisation for arguments that determine what a function calls.
//
// Note [Constant specialisation]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// If the argument is a top-level function or a *dictionary*, which is a top-level record of
// functions, the call goes to a top-level copy that all of the module's calls share
// (`static-args`):
//
//   lookup eqInt key pairs      becomes      lookup' key pairs
//
// If a small recursive function passes a known function to itself unchanged, as `foldl` does, the
// copy is a local loop over the parameters that change. This is the static-argument transformation
// (`instantiate`), and also applies to local functions.
#include "stg/optimise/specialise/specialiser.h"

enum { MAX_SIZE = 240, MAX_FUNCTIONS_FOLLOWED = 12, MAX_FIELDS_TRIED = 16 };
enum { MAX_LOOP_SIZE = 200, MAX_LOOP_PARAMS = 16, MAX_LOOP_CLOSURES = 4, MAX_PREDICATE_SIZE = 48 };

// ---- How a function uses a parameter

// A parameter is *inspected* if it is called or is the scrutinee of a switch.
typedef enum Use { ANALYSED = 1, INSPECTED = 2, INSPECTED_LAZILY = 4, IN_LOOP = 8 } Use;

typedef struct Analysis {
  GHashTable *aliases; // the variables that hold the argument
  GPtrArray *open;     // the functions that the walk has entered
  unsigned function_count;
  bool is_in_loop;
  bool is_delayed;
  Use use;
} Analysis;

static void analyse_expr(RpExpr **slot, void *context);

static void analyse_function(Analysis *analysis, RpBinding *function, RpVar *param) {
  if (g_ptr_array_find(analysis->open, function, nullptr))
    analysis->use |= IN_LOOP;
  if (!g_hash_table_add(analysis->aliases, param) ||
      ++analysis->function_count > MAX_FUNCTIONS_FOLLOWED ||
      (analysis->open->len && !function->var->module) || !rp_is_small(function->body, MAX_SIZE))
    return;
  bool was_delayed = analysis->is_delayed;
  analysis->is_delayed = false;
  g_ptr_array_add(analysis->open, function);
  analyse_expr(&function->body, analysis);
  g_ptr_array_set_size(analysis->open, (gint)analysis->open->len - 1);
  analysis->is_delayed = was_delayed;
}

static void analyse_scope(Analysis *analysis, RpExpr *scope) {
  Analysis outer = *analysis;
  // A thunk that makes an unknown call remains a thunk even if the next step evaluates it.
  const RpVar *evaluated = rp_get_eval_result(scope->body) ? scope->body->bound->head.var : nullptr;
  analysis->is_in_loop |= scope->recursive;
  RP_FOR_EACH(binding, scope->bindings) {
    analysis->is_delayed = outer.is_delayed || (rp_is_thunk(binding) && binding->var != evaluated);
    rp_visit_bodies((RpBindings){&binding, 1}, analyse_expr, analysis);
  }
  analysis->is_in_loop = outer.is_in_loop;
  analysis->is_delayed = outer.is_delayed;
  analyse_expr(&scope->body, analysis);
}

static void analyse_expr(RpExpr **slot, void *context) {
  Analysis *analysis = context;
  RpExpr *expr = *slot;
  if (rp_is_scope(expr)) {
    analyse_scope(analysis, expr);
    return;
  }
  if (rp_get_eval_result(expr) && g_hash_table_contains(analysis->aliases, expr->bound->head.var))
    g_hash_table_add(analysis->aliases, rp_get_eval_result(expr));
  if ((expr->kind == RP_EXPR_CALL || expr->kind == RP_EXPR_SWITCH) &&
      g_hash_table_contains(analysis->aliases, rp_get_var(expr->head)))
    analysis->use |=
        analysis->is_delayed ? INSPECTED_LAZILY : INSPECTED | (analysis->is_in_loop ? IN_LOOP : 0);
  RpBinding *callee = rp_get_callee(expr);
  for (uint32_t i = 0; callee && i < callee->params.count; i++)
    if (g_hash_table_contains(analysis->aliases, rp_get_var(expr->args.items[i])))
      analyse_function(analysis, callee, callee->params.items[i]);
  rp_visit_children(expr, analyse_expr, context);
}

static Use get_use(RpSpecialiser *specialiser, RpBinding *function, RpVar *param) {
  if (!g_hash_table_contains(specialiser->param_uses, param)) {
    g_autoptr(GHashTable) aliases = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    Analysis analysis = {aliases, open, .use = ANALYSED};
    analyse_function(&analysis, function, param);
    g_hash_table_insert(specialiser->param_uses, param, GUINT_TO_POINTER(analysis.use));
  }
  return GPOINTER_TO_UINT(g_hash_table_lookup(specialiser->param_uses, param));
}

// ---- The static-argument transformation

typedef struct Loop {
  RpSpecialisationKey key;
  uint32_t changing;  // a bit for each parameter that a recursive call does not pass unchanged
  const RpExpr *call; // the outer call
  const RpVar *values[MAX_LOOP_PARAMS]; // by parameter: the result of evaluating it, if the outer
                                        // call passes a value
  unsigned closure_count;
  const RpBinding *copy;
} Loop;

static void analyse_loop(RpExpr **slot, void *context) {
  Loop *loop = context;
  RpExpr *expr = *slot;
  RpVars params = loop->key.function->params;
  for (uint32_t i = 0; i < params.count; i++) {
    if (rp_get_eval_result(expr) && expr->bound->head.var == params.items[i] &&
        rp_get_rep(loop->call->args.items[i]) == RP_REP_EVALUATED)
      loop->values[i] = rp_get_eval_result(expr);
    if (rp_get_callee(expr) != loop->key.function)
      continue;
    const RpVar *arg = rp_get_var(expr->args.items[i]);
    if (!arg || (arg != params.items[i] && arg != loop->values[i]))
      loop->changing |= 1U << i;
  }
  loop->closure_count += expr->kind == RP_EXPR_LET && expr->bindings.items[0]->body;
  rp_visit_children(expr, analyse_loop, context);
}

static void redirect_loop_calls(RpExpr **slot, void *context) {
  const Loop *loop = context;
  rp_visit_children(*slot, redirect_loop_calls, context);
  if (rp_get_callee(*slot) == loop->key.function)
    rp_redirect_call(*slot, loop->key, loop->copy);
}

// The function that `arg` is, or the first in its fields if it is a known constructor; or NULL.
static const RpBinding *find_function(RpAtom arg) {
  const RpBinding *object = rp_get_binding(arg, RP_BINDING_CONSTRUCTOR);
  for (uint32_t i = 0; object && i < MIN(object->fields.count, MAX_FIELDS_TRIED); i++)
    if (rp_get_definition(object->fields.items[i], RP_BINDING_FUNCTION))
      return rp_get_definition(object->fields.items[i], RP_BINDING_FUNCTION);
  return rp_get_definition(arg, RP_BINDING_FUNCTION);
}

// Returns a bit for each parameter that `callee` calls and for which `call` passes a known
// function.
static uint32_t find_known_functions(RpSpecialiser *specialiser, const RpExpr *call,
                                     RpBinding *callee, Use use) {
  uint32_t known = 0;
  for (uint32_t i = 0; i < call->args.count; i++) {
    const RpBinding *function = find_function(call->args.items[i]);
    // A lazy loop, such as `filter`, allocates a thunk in each step, so only a small function
    // gains.
    if (function && rp_is_small(callee->body, MAX_LOOP_SIZE) &&
        (rp_is_small(function->body, MAX_PREDICATE_SIZE) ||
         !rp_captures_var(callee->body, callee->var)) &&
        get_use(specialiser, callee, callee->params.items[i]) & use)
      known |= 1U << i;
  }
  return known;
}

bool rp_transform_static_arguments(RpSpecialiser *specialiser, RpExpr **slot,
                                   bool counts_closures) {
  RpModule *module = specialiser->optimiser->module;
  RpExpr *call = *slot;
  RpBinding *callee = rp_get_callee(call);
  uint32_t known =
      callee && call->args.count <= MAX_LOOP_PARAMS
          ? find_known_functions(specialiser, call, callee,
                                 counts_closures ? INSPECTED | INSPECTED_LAZILY : INSPECTED)
          : 0;
  if (!known)
    return false;
  Loop loop = {.key = rp_make_key(specialiser, callee), .call = call};
  analyse_loop(&callee->body, &loop);
  if (!loop.changing || !rp_uses_var(callee->body, callee->var) || !(known & ~loop.changing) ||
      loop.closure_count > MAX_LOOP_CLOSURES)
    return false;
  RpVars params = rp_copy_vars(module, callee->params), invariants = {0};
  RpAtoms values = {0};
  for (uint32_t i = 0; i < params.count; i++) {
    if (!(loop.changing >> i & 1)) {
      RP_APPEND(module->arena, invariants, loop.key.values[i] = params.items[i]);
      RP_APPEND(module->arena, values, call->args.items[i]);
    }
  }
  RpBinding *copy = rp_get_copy(specialiser, loop.key, RP_OPT_INSTANTIATE, UINT_MAX);
  if (!(loop.copy = copy))
    return false;
  copy->var->module = nullptr;
  RpExpr *let = rp_make_scope(module, RP_EXPR_LET, copy, call);
  let->recursive = true;
  redirect_loop_calls(&let, &loop);
  *slot = rp_make_entry(module, call->position, invariants, values, let);
  specialiser->optimiser->changes |= RP_OPT_INSTANTIATE;
  return true;
}

// ---- Top-level constants

typedef struct Walk {
  RpSpecialiser *specialiser;
  GHashTable *constants; // from the result of evaluating a constant to that constant
  bool is_in_copy;
} Walk;

static bool is_static_function(RpAtom atom) {
  return rp_get_definition(atom, RP_BINDING_FUNCTION) && atom.var->module;
}

static bool is_dictionary(RpAtom atom) {
  const RpBinding *record = rp_get_definition(atom, RP_BINDING_CONSTRUCTOR);
  if (!record || !atom.var->module || !rp_is_record(record->constructor))
    return false;
  for (uint32_t i = 0; i < MIN(record->fields.count, MAX_FIELDS_TRIED); i++)
    if (is_static_function(record->fields.items[i]))
      return true;
  return false;
}

static void specialise_call(const Walk *walk, RpExpr *call, RpBinding *callee) {
  RpSpecialisationKey key = rp_make_key(walk->specialiser, callee);
  uint32_t value_count = 0;
  for (uint32_t i = 0; i < call->args.count; i++) {
    RpAtom arg = call->args.items[i];
    arg.var = g_hash_table_lookup(walk->constants, rp_get_var(arg)) ?: arg.var;
    Use use = is_dictionary(arg) || is_static_function(arg)
                  ? get_use(walk->specialiser, callee, callee->params.items[i])
                  : 0;
    // One unknown call does not justify a copy, unless the caller is itself a copy.
    if (use & INSPECTED && (use & IN_LOOP || is_dictionary(arg) || walk->is_in_copy)) {
      key.values[i] = arg.var;
      value_count++;
    }
  }
  const RpBinding *copy = value_count && value_count < call->args.count
                              ? rp_get_copy(walk->specialiser, key, RP_OPT_STATIC_ARGS, UINT_MAX)
                              : nullptr;
  if (copy)
    rp_redirect_call(call, key, copy);
}

static void specialise_calls(RpExpr **slot, void *context) {
  const Walk *walk = context;
  RpExpr *expr = *slot;
  if (rp_get_eval_result(expr) && rp_get_rep(expr->bound->head) == RP_REP_EVALUATED)
    g_hash_table_insert(walk->constants, rp_get_eval_result(expr), rp_get_var(expr->bound->head));
  RpBinding *callee = rp_get_callee(expr);
  if (callee && callee->var->module)
    specialise_call(walk, expr, callee);
  rp_visit_children(expr, specialise_calls, context);
}

void rp_specialise_constants(RpSpecialiser *specialiser) {
  RpOptimiser *optimiser = specialiser->optimiser;
  Walk walk = {specialiser, rp_arena_map_new(optimiser->scratch), false};
  rp_visit_top_level(optimiser->module, specialise_calls, &walk);
  walk.is_in_copy = true;
  for (guint i = 0; i < specialiser->copies->len; i++) { // the list grows
    RpBinding *copy = specialiser->copies->pdata[i];
    specialise_calls(&copy->body, &walk);
    g_ptr_array_add(optimiser->module->bindings, copy);
    optimiser->changes |= RP_OPT_STATIC_ARGS;
  }
}
