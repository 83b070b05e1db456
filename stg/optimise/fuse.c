// Note [Fusion]
// ~~~~~~~~~~~~~
// If a loop consumes a list as a recursive function produces it, the list need not be allocated:
//
//   !xs <- produce b; consume a xs      becomes      let fused a b = … in fused a b
//
// This is unfold/fold transformation (Burstall and Darlington, 1977). The body of `fused` is that
// of `produce`, with that of `consume` as its continuation. The simplifier then cancels the new
// cell against the match, and the thunk for the tail sinks to the recursive call. That leaves the
// original pair of calls, which is folded into a call of `fused`. Until then `fused` is pinned.
#include "stg/optimise/analysis/demand.h"
#include "stg/optimise/analysis/usage.h"
#include "stg/optimise/specialise/specialiser.h"

enum { MAX_SIZE = 200, MAX_STEPS_BETWEEN = 40, MAX_CALLS = 4, MAX_PARAMS = 12 };

typedef struct Pair {
  RpBinding *producer, *consumer;
  uint32_t list_index;       // among the consumer's parameters
  RpExpr **calls[MAX_CALLS]; // of the consumer, in different branches
  uint32_t call_count;
  bool is_folded; // whether the fused function calls itself
} Pair;

typedef struct Fuser {
  RpOptimiser *optimiser;
  RpModule *module;
  RpUsage *usage;
  RpSpecialiser *specialiser;
  RpDemands demands;
  GHashTable *pairs;  // from each new function to its Pair
  RpBinding *current; // the innermost fused function around the current node
} Fuser;

typedef struct Search {
  RpDemands *demands;
  Pair *pair;
  const RpVar *list;
  bool can_delay; // whether the producer may run after other pure code
  unsigned step_count;
} Search;

static bool record_call(const Search *search, RpExpr **call) {
  Pair *pair = search->pair;
  RpBinding *consumer = rp_get_callee(*call);
  uint32_t index = 0;
  while (rp_get_var((*call)->args.items[index]) != search->list)
    index++;
  if (!consumer || pair->call_count == MAX_CALLS ||
      (pair->call_count && (consumer != pair->consumer || index != pair->list_index)))
    return false;
  pair->consumer = consumer;
  pair->list_index = index;
  pair->calls[pair->call_count++] = call;
  return true;
}

// Whether every path reaches a call of one consumer, and the producer can be delayed until then.
static bool find_calls(Search *search, RpExpr **slot) {
  RpExpr *expr = *slot;
  RpExpr **step = expr->kind == RP_EXPR_BIND ? &expr->bound : slot;
  if ((*step)->kind == RP_EXPR_CALL && rp_contains_var((*step)->args, search->list))
    return record_call(search, step);
  if (++search->step_count > MAX_STEPS_BETWEEN || (expr->kind != RP_EXPR_LET && !search->can_delay))
    return false;
  if (expr->kind == RP_EXPR_SWITCH) {
    for (uint32_t i = 0; i < expr->alternatives.count; i++)
      if (!find_calls(search, &expr->alternatives.items[i].body))
        return false;
    return !expr->body || find_calls(search, &expr->body);
  }
  return (expr->kind == RP_EXPR_LET ||
          (expr->kind == RP_EXPR_BIND && rp_get_effect(search->demands, *step) == RP_NO_EFFECT)) &&
         find_calls(search, &expr->body);
}

static bool find_pair(Fuser *fuser, RpExpr *bind, Pair *pair) {
  if (bind->kind != RP_EXPR_BIND || bind->vars.count != 1)
    return false;
  const RpVar *list = bind->vars.items[0];
  *pair = (Pair){.producer = rp_get_callee(bind->bound)};
  if (!pair->producer || list->rep != RP_REP_EVALUATED)
    return false;
  Search search = {&fuser->demands, pair, list,
                   rp_get_effect(&fuser->demands, bind->bound) == RP_NO_EFFECT, 0};
  return find_calls(&search, &bind->body) && pair->call_count &&
         pair->call_count == fuser->usage[list->id].use_count;
}

static bool starts_by_matching(const RpExpr *body, const RpVar *param) {
  while (rp_is_scope(body))
    body = body->body;
  if (rp_get_eval_result(body) && rp_get_var(body->bound->head) == param)
    return starts_by_matching(body->body, body->vars.items[0]);
  return body->kind == RP_EXPR_SWITCH && rp_get_var(body->head) == param;
}

static bool is_fusion_profitable(Fuser *fuser, const Pair *pair) {
  const RpBinding *producer = pair->producer;
  const RpBinding *consumer = pair->consumer;
  return pair->call_count == 1 && !g_hash_table_contains(fuser->pairs, consumer) &&
         producer->params.count + consumer->params.count <= MAX_PARAMS &&
         rp_measure_expr(producer->body, MAX_SIZE) + rp_measure_expr(consumer->body, MAX_SIZE) <=
             MAX_SIZE &&
         rp_captures_var(producer->body, producer->var) &&
         rp_get_effect(&fuser->demands, producer->body) != RP_ANY_EFFECT &&
         rp_uses_var(consumer->body, consumer->var) &&
         !rp_captures_var(consumer->body, consumer->var) &&
         starts_by_matching(consumer->body, consumer->params.items[pair->list_index]);
}

// The consumer's arguments but the list, and then the producer's.
static RpExpr *call_fused(RpModule *module, RpVar *fused, const Pair *pair, RpAtoms consumed,
                          const RpExpr *producing) {
  RpAtoms args = {0};
  for (uint32_t i = 0; i < consumed.count; i++)
    if (i != pair->list_index)
      RP_APPEND(module->arena, args, consumed.items[i]);
  args = RP_CONCATENATE(module->arena, args, producing->args);
  return rp_make_call(module, producing->position, rp_make_atom(fused), args);
}

typedef struct Joiner {
  RpModule *module;
  const Pair *pair;
  RpVar *fused;
  RpAtoms consumed;
  RpBinding *consume;
} Joiner;

static void pass_to_consumer(RpExpr **tail, void *context) {
  const Joiner *joiner = context;
  RpModule *module = joiner->module;
  *tail = rp_get_callee(*tail) == joiner->pair->producer
              ? call_fused(module, joiner->fused, joiner->pair, joiner->consumed, *tail)
              : rp_forward_results(module, *tail, joiner->consume);
}

static RpBinding *make_fused(RpModule *module, const Pair *pair) {
  RpBinding *fused = rp_clone_binding(module, pair->consumer);
  RpBinding *producer = rp_clone_binding(module, pair->producer);
  RpVar *list = fused->params.items[pair->list_index];
  list->rep = RP_REP_EVALUATED;
  RpBinding *join =
      rp_make_join(module, "consume", fused->position, rp_wrap_var(module, list), fused->body);
  Joiner joiner = {module, pair, fused->var, rp_make_atoms(module, fused->params), join};
  rp_visit_tails(&producer->body, pass_to_consumer, &joiner);
  RpVars params = {0};
  RP_FOR_EACH(param, fused->params) {
    if (param != list)
      RP_APPEND(module->arena, params, param);
  }
  fused->params = RP_CONCATENATE(module->arena, params, producer->params);
  fused->body = rp_make_scope(module, RP_EXPR_JOIN, join, producer->body);
  fused->var->module = nullptr;
  return fused;
}

// Works bottom-up, so that a chain of producers is fused starting from its consumer.
static void fuse_pairs(RpExpr **slot, void *context) {
  Fuser *fuser = context;
  RpExpr *bind = *slot;
  rp_visit_children(bind, fuse_pairs, context);
  Pair pair;
  if (!find_pair(fuser, bind, &pair) || !is_fusion_profitable(fuser, &pair))
    return;
  // The argument of `map` must be known first, to show that it cannot capture.
  if (rp_transform_static_arguments(fuser->specialiser, &bind->bound, true))
    return;
  RpExpr **call = pair.calls[0];
  RpBinding *fused = make_fused(fuser->module, &pair);
  *call = rp_make_scope(fuser->module, RP_EXPR_LET, fused,
                        call_fused(fuser->module, fused->var, &pair, (*call)->args, bind->bound));
  (*call)->recursive = true;
  *slot = bind->body;
  g_hash_table_add(fuser->optimiser->pinned, fused);
  g_hash_table_insert(fuser->pairs, fused, rp_arena_copy(fuser->module->arena, &pair, sizeof pair));
}

// If it is not recursive, the fused function only duplicates code, so it reverts to the two calls.
static void undo_fusion(RpModule *module, RpBinding *fused, const Pair *pair) {
  RpAtoms params = rp_make_atoms(module, fused->params);
  RpAtoms consumed = rp_atoms_new(module, pair->consumer->params.count);
  RpVar *list = rp_var_new(module, "_", RP_REP_EVALUATED);
  for (uint32_t i = 0; i < consumed.count; i++)
    consumed.items[i] = i == pair->list_index ? rp_make_atom(list) : *params.items++;
  params.count = pair->producer->params.count;
  fused->body = rp_bind_var(
      module, list,
      rp_make_call(module, fused->position, rp_make_atom(pair->producer->var), params),
      rp_make_call(module, fused->position, rp_make_atom(pair->consumer->var), consumed));
}

static void fold_loops(RpExpr **slot, void *context);

static void fold_function(Fuser *fuser, RpExpr *let, const Pair *pair) {
  RpBinding *outer = fuser->current;
  RpBinding *fused = fuser->current = let->bindings.items[0];

  let->recursive = true;
  fold_loops(&fused->body, fuser);
  fuser->current = outer;
  fuser->optimiser->changes |= pair->is_folded ? RP_OPT_FUSE : 0;
  // The producer or the consumer may have been removed if the body no longer uses it.
  if (!pair->is_folded && rp_uses_var(fused->body, pair->producer->var) &&
      rp_uses_var(fused->body, pair->consumer->var))
    undo_fusion(fuser->module, fused, pair);
}

static void fold_loops(RpExpr **slot, void *context) {
  Fuser *fuser = context;
  RpExpr *expr = *slot;
  if (expr->kind == RP_EXPR_LET && g_hash_table_contains(fuser->pairs, expr->bindings.items[0])) {
    fold_function(fuser, expr, g_hash_table_lookup(fuser->pairs, expr->bindings.items[0]));
    fold_loops(&expr->body, context);
    return;
  }
  rp_visit_children(expr, fold_loops, context);
  Pair *expected = g_hash_table_lookup(fuser->pairs, fuser->current);
  Pair pair;
  if (!expected || !find_pair(fuser, expr, &pair) || pair.producer != expected->producer ||
      pair.consumer != expected->consumer || pair.list_index != expected->list_index)
    return;
  for (uint32_t i = 0; i < pair.call_count; i++)
    *pair.calls[i] =
        call_fused(fuser->module, fuser->current->var, &pair, (*pair.calls[i])->args, expr->bound);
  *slot = expr->body;
  expected->is_folded = true;
}

static void visit_module(Fuser *fuser, RpVisitor *visit) {
  [[maybe_unused]] g_autofree RpUsage *usage = fuser->usage = rp_count_usage(fuser->optimiser);
  fuser->demands = rp_analyse_demand(fuser->optimiser);
  rp_visit_top_level(fuser->module, visit, fuser);
}

void rp_fuse_loops(RpOptimiser *optimiser) {
  Fuser fuser = {optimiser, optimiser->module, .specialiser = rp_specialiser_new(optimiser),
                 .pairs = rp_arena_map_new(optimiser->scratch)};
  visit_module(&fuser, fuse_pairs);
  if (!g_hash_table_size(fuser.pairs))
    return;
  rp_run_simplifier(optimiser);
  rp_run_pass(optimiser, RP_OPT_SINK);
  visit_module(&fuser, fold_loops);
  g_hash_table_remove_all(optimiser->pinned);
  optimiser->changes |= RP_OPT_SIMPLIFY;
}
