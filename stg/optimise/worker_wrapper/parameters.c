// Chooses the strict parameters to unbox, for functions and join points whose calls are all known.
//
// There are no types, so the constructor must be certain: either Note [Constant propagation] finds
// that every call passes it, or the body starts by matching it and nothing else.
#include <string.h>

#include "stg/optimise/worker_wrapper/plan.h"

// More would not fit in registers.
enum { MAX_PARAMS = 6 };

typedef struct Param {
  uint32_t unboxed_use_count; // the uses that match it, return it or pass it to a known callee
  bool is_allocated;          // some call allocates an object for it
  bool is_invariant;          // some recursive call passes it unchanged
  GPtrArray *sources;         // of RpVar: the parameters that are passed for this one
} Param;

typedef struct Analysis {
  RpWorkerPlan *plan;
  Param *params; // by id
} Analysis;

static void analyse_argument(const Analysis *analysis, const RpVar *var, RpVar *argument) {
  Param *param = &analysis->params[var->id];
  param->is_invariant |= argument == var;
  param->is_allocated |=
      !argument->module && rp_get_binding(rp_make_atom(argument), RP_BINDING_CONSTRUCTOR);
  if (argument->binding || argument->rep != RP_REP_EVALUATED)
    return;
  analysis->params[argument->id].unboxed_use_count++;
  rp_arena_append(analysis->plan->optimiser->scratch, &param->sources, argument);
}

static void analyse_uses(RpExpr **slot, void *context) {
  const Analysis *analysis = context;
  RpExpr *expr = *slot;
  const RpBinding *callee = rp_get_target(expr);
  for (uint32_t i = 0; callee && callee->var->binding && i < expr->args.count; i++)
    if (rp_get_var(expr->args.items[i]))
      analyse_argument(analysis, callee->params.items[i], expr->args.items[i].var);
  if (expr->kind == RP_EXPR_SWITCH && rp_get_var(expr->head))
    analysis->params[expr->head.var->id].unboxed_use_count++;
  if (expr->kind == RP_EXPR_RETURN && expr->args.count == 1 && rp_get_var(expr->args.items[0]))
    analysis->params[expr->args.items[0].var->id].unboxed_use_count++;
  rp_visit_children(expr, analyse_uses, context);
}

const RpExpr *rp_find_initial_match(const RpExpr *body, const RpVar *param) {
  for (; body->kind == RP_EXPR_SWITCH && body->alternatives.count == 1 && !body->body;
       body = body->alternatives.items[0].body)
    if (rp_get_var(body->head) == param)
      return body;
  return nullptr;
}

// If each call boxes a number, boxing it only where the box is needed costs no more.
static bool is_reboxing_free(const Param *param, const RpConstructor *constructor) {
  return param->is_allocated && !param->is_invariant && strlen(constructor->fields) == 1 &&
         !rp_rep_is_pointer(*constructor->fields);
}

static void propose_parameters(const Analysis *analysis, const RpBinding *callee) {
  RpWorkerPlan *plan = analysis->plan;
  size_t param_count = callee->params.count;
  RP_FOR_EACH(var, callee->params) {
    if (rp_escapes(plan->usage, callee) || var->rep != RP_REP_EVALUATED)
      continue;
    const Param *param = &analysis->params[var->id];
    const RpExpr *match = rp_find_initial_match(callee->body, var);
    const RpConstructor *constructor = match ? match->alternatives.items->constructor
                                             : rp_get_var_value(plan->sccp, var).constructor;
    size_t field_count = constructor ? strlen(constructor->fields) : 0;
    if (field_count && (field_count == 1 || param_count - 1 + field_count <= MAX_PARAMS) &&
        (param->unboxed_use_count == plan->usage[var->id].use_count ||
         is_reboxing_free(param, constructor))) {
      plan->conventions[var->id].unboxed = constructor;
      param_count += field_count - 1;
    }
  }
}

// A parameter that is passed for a boxed one would have to be allocated again.
static void keep_sources_boxed(const Analysis *analysis, const RpVar *var) {
  if (analysis->plan->conventions[var->id].unboxed)
    return;
  const GPtrArray *sources = g_steal_pointer(&analysis->params[var->id].sources);
  for (guint i = 0; sources && i < sources->len; i++) {
    const RpVar *source = sources->pdata[i];
    RpConvention *convention = &analysis->plan->conventions[source->id];
    if (convention->unboxed &&
        !is_reboxing_free(&analysis->params[source->id], convention->unboxed)) {
      convention->unboxed = nullptr;
      keep_sources_boxed(analysis, source);
    }
  }
}

void rp_plan_unboxed_parameters(RpWorkerPlan *plan) {
  RpModule *module = plan->optimiser->module;
  Analysis analysis = {plan, RP_NEW(plan->optimiser->scratch, Param, module->var_count)};
  rp_visit_top_level(module, analyse_uses, &analysis);
  RP_FOR_EACH(callee, plan->bindings) {
    propose_parameters(&analysis, callee);
  }
  RP_FOR_EACH(callee, plan->bindings) {
    for (uint32_t i = 0; i < callee->params.count; i++)
      keep_sources_boxed(&analysis, callee->params.items[i]);
  }
}
