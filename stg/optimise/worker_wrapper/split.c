// Rewrites functions and their calls to the conventions of a plan.
//
// A worker starts by allocating its unboxed parameters again, and a caller allocates an unboxed
// result again. The simplifier removes those allocations where they are only matched. A function
// that escapes keeps its convention, as a wrapper that calls the worker.
#include "stg/optimise/worker_wrapper/plan.h"
#include "stg/util/order.h"

typedef struct Splitter {
  RpWorkerPlan *plan;
  RpModule *module;
  GHashTable *workers;    // from each function whose convention changes to its worker, or to itself
  GHashTable *tail_calls; // the calls whose unboxed results are returned unchanged
  const RpConstructor *result; // of the current function
} Splitter;

// ---- Calls

static int compare_ranks(const void *left, const void *right, void *parameters) {
  const RpParameter *by_id = parameters;
  return rp_compare_integers(by_id[(**(RpVar * *const *)left)->id].rank,
                             by_id[(**(RpVar * *const *)right)->id].rank);
}

// The simplifier would evaluate the arguments from left to right: Note [Order of evaluation].
static void evaluate_arguments(const Splitter *splitter, RpExpr **slot, RpVars params) {
  RpExpr *call = *slot;
  g_autoptr(GPtrArray) strict = g_ptr_array_new(); // of pointers into `params`
  for (uint32_t i = 0; i < params.count; i++)
    if (params.items[i]->rep == RP_REP_EVALUATED &&
        rp_get_rep(call->args.items[i]) == RP_REP_POINTER)
      g_ptr_array_add(strict, (void *)&params.items[i]);
  g_ptr_array_sort_with_data(strict, compare_ranks, (void *)splitter->plan->demands.parameters);
  for (guint i = strict->len; i-- > 0;) {
    RpAtom *argument = &call->args.items[(RpVar **)strict->pdata[i] - params.items];
    RpVar *value = rp_var_new(splitter->module, "argument", RP_REP_EVALUATED);
    *slot = rp_bind_var(splitter->module, value,
                        rp_make_eval(splitter->module, call->position, *argument), *slot);
    *argument = rp_make_atom(value);
  }
}

// A failed match is reported at the position where the callee would have reported it.
static void unbox_arguments(const Splitter *splitter, RpExpr **slot, RpExpr *call,
                            const RpBinding *worker) {
  RpModule *module = splitter->module;
  RpAtoms args = {0};
  for (uint32_t i = 0; i < call->args.count; i++) {
    const RpVar *param = worker->params.items[i];
    const RpConstructor *constructor = splitter->plan->conventions[param->id].unboxed;
    RpAtoms parts = {&call->args.items[i], 1};
    if (constructor) {
      RpVars fields = rp_make_vars(module, param->name, constructor->fields);
      const RpExpr *match = rp_find_initial_match(worker->body, param) ?: call;
      *slot =
          rp_make_match(module, match->position, call->args.items[i], constructor, fields, *slot);
      parts = rp_make_atoms(module, fields);
    }
    RP_FOR_EACH(part, parts) {
      RP_APPEND(module->arena, args, part);
    }
  }
  call->args = args;
}

static RpExpr *box_result(RpModule *module, RpExpr *call, const RpConstructor *constructor) {
  RpVars fields = rp_make_vars(module, "result", constructor->fields);
  RpVar *box = rp_var_new(module, "result", RP_REP_EVALUATED);
  RpExpr *result = rp_make_result(module, call->position, rp_make_atom(box));
  return rp_make_bind(
      module, fields, call,
      rp_make_construction(module, box, constructor, rp_make_atoms(module, fields), result));
}

static void rewrite_calls(RpExpr **slot, void *context) {
  const Splitter *splitter = context;
  RpExpr *call = *slot;
  rp_visit_children(call, rewrite_calls, context);
  const RpBinding *worker = g_hash_table_lookup(splitter->workers, rp_get_target(call));
  if (!worker)
    return;
  const RpConstructor *result = splitter->plan->conventions[call->head.var->id].unboxed;
  call->head.var = worker->var;
  call->tagged &= !result;
  if (result && !g_hash_table_contains(splitter->tail_calls, call))
    *slot = box_result(splitter->module, call, result);
  if (splitter->plan->sccp)
    unbox_arguments(splitter, slot, call, worker);
  else
    evaluate_arguments(splitter, slot, worker->params);
}

// ---- Functions

static void unbox_tail(RpExpr **slot, void *context) {
  const Splitter *splitter = context;
  RpModule *module = splitter->module;
  RpExpr *tail = *slot;
  if (tail->kind != RP_EXPR_RETURN ||
      rp_get_leaf_value(splitter->plan->sccp, tail).kind == RP_NO_VALUE) {
    g_hash_table_add(splitter->tail_calls, tail);
    return;
  }
  RpVars fields = rp_make_vars(module, "result", splitter->result->fields);
  RpVar *box = rp_var_new(module, "result", RP_REP_EVALUATED);
  RpExpr *result = rp_make_return(module, tail->position, rp_make_atoms(module, fields));
  *slot = rp_bind_var(
      module, box, tail,
      rp_make_match(module, tail->position, rp_make_atom(box), splitter->result, fields, result));
}

static void create_worker(Splitter *splitter, RpBinding *function) {
  RpWorkerPlan *plan = splitter->plan;
  splitter->result = function->kind == RP_BINDING_FUNCTION
                         ? plan->conventions[function->var->id].unboxed
                         : nullptr;
  RpTransformations changes = splitter->result ? RP_OPT_RESULTS : 0;
  RP_FOR_EACH(param, function->params) {
    changes |= plan->conventions[param->id].is_strict ? RP_OPT_STRICTNESS : 0;
    changes |= plan->conventions[param->id].unboxed ? RP_OPT_UNBOX : 0;
  }
  if (!changes)
    return;
  plan->optimiser->changes |= changes;
  if (splitter->result)
    rp_visit_tails(&function->body, unbox_tail, splitter);
  RpBinding *worker = function;
  if (rp_escapes(plan->usage, function)) {
    worker = rp_split_off_worker(splitter->module, function);
    rp_add_origin(plan->optimiser, worker, rp_get_origin(plan->optimiser, function));
    g_ptr_array_add(splitter->module->bindings, worker);
    function->body->head.var = function->var; // rewrite_calls then treats it like any other call
  }
  RP_FOR_EACH(param, worker->params) {
    param->rep = plan->conventions[param->id].is_strict ? RP_REP_EVALUATED : param->rep;
  }
  g_hash_table_insert(splitter->workers, function, worker);
}

static void rewrite_parameters(const Splitter *splitter, RpBinding *worker) {
  RpModule *module = splitter->module;
  RpVars params = {0};
  RP_FOR_EACH(param, worker->params) {
    const RpConstructor *constructor = splitter->plan->conventions[param->id].unboxed;
    RpVars parts =
        constructor ? rp_make_vars(module, param->name, constructor->fields) : (RpVars){&param, 1};
    if (constructor)
      worker->body = rp_make_construction(module, param, constructor, rp_make_atoms(module, parts),
                                          worker->body);
    RP_FOR_EACH(part, parts) {
      RP_APPEND(module->arena, params, part);
    }
  }
  worker->params = params;
}

// An instance requests either `strictness` or unboxing, since only a strict parameter is unboxed.
void rp_split_workers(RpOptimiser *optimiser) {
  RpModule *module = optimiser->module;
  RpArena *arena = optimiser->scratch;
  g_autofree RpUsage *usage = rp_count_usage(optimiser);
  RpWorkerPlan plan = {optimiser, usage, rp_list_bindings(arena, rp_get_top_level(module)),
                       .conventions = RP_NEW(arena, RpConvention, module->var_count)};
  if (optimiser->requested & RP_OPT_STRICTNESS)
    rp_plan_strict_parameters(&plan);
  else
    plan.sccp = rp_run_sccp(optimiser, nullptr, nullptr);
  if (optimiser->requested & RP_OPT_UNBOX)
    rp_plan_unboxed_parameters(&plan);
  if (optimiser->requested & RP_OPT_RESULTS)
    rp_plan_unboxed_results(&plan);

  Splitter splitter = {&plan, module, rp_arena_map_new(arena), rp_arena_map_new(arena), nullptr};
  RP_FOR_EACH(function, plan.bindings) {
    create_worker(&splitter, function);
  }
  rp_visit_top_level(module, rewrite_calls, &splitter);
  RP_FOR_EACH(function, plan.bindings) {
    if (g_hash_table_contains(splitter.workers, function))
      rewrite_parameters(&splitter, g_hash_table_lookup(splitter.workers, function));
  }
}
