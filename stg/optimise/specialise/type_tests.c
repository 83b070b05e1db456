#include "stg/optimise/specialise/type_tests.h"

typedef struct Source {
  RpVar *var;
  struct Source *next;
} Source;

static void mark_tested(RpTypeTests *tests, RpVar *var, const RpConstructor *box) {
  if (g_hash_table_contains(tests->tested, var))
    return;
  g_hash_table_insert(tests->tested, var, (void *)box);
  for (const Source *source = g_hash_table_lookup(tests->sources, var); source;
       source = source->next)
    mark_tested(tests, source->var, box);
}

static void add_source(RpTypeTests *tests, RpVar *var, RpAtom atom) {
  if (!rp_get_var(atom) || !rp_rep_is_pointer(var->rep))
    return;
  const RpConstructor *box = g_hash_table_lookup(tests->tested, var);
  Source source = {atom.var, g_hash_table_lookup(tests->sources, var)};
  if (box)
    mark_tested(tests, atom.var, box);
  else
    g_hash_table_insert(tests->sources, var,
                        rp_arena_copy(tests->optimiser->scratch, &source, sizeof source));
}

static void record_test(RpTypeTests *tests, RpAtom argument, RpAtom example) {
  const RpBinding *object = rp_get_definition(example, RP_BINDING_CONSTRUCTOR);
  if (!object || !rp_is_record(object->constructor) || !rp_has_box_layout(object->constructor) ||
      *object->constructor->fields == RP_REP_ADDRESS || !rp_get_var(argument))
    return;
  g_hash_table_add(tests->boxes, (void *)object->constructor);
  mark_tested(tests, argument.var, object->constructor);
}

static void analyse_expr(RpExpr **slot, void *context) {
  RpTypeTests *tests = context;
  RpExpr *expr = *slot;
  const RpBinding *callee = rp_get_target(expr);
  for (uint32_t i = 0; callee && i < expr->args.count; i++)
    add_source(tests, callee->params.items[i], expr->args.items[i]);
  for (uint32_t i = 0; callee && callee == tests->loop && i < expr->args.count; i++)
    if (callee->params.items[i]->rep == RP_REP_EVALUATED)
      record_test(tests, rp_make_atom(callee->params.items[i]), expr->args.items[i]);
  if (rp_get_eval_result(expr))
    add_source(tests, expr->vars.items[0], expr->bound->head);
  if (rp_is_primop(expr, RP_PRIM_same_type)) {
    record_test(tests, expr->args.items[0], expr->args.items[1]);
    record_test(tests, expr->args.items[1], expr->args.items[0]);
  }
  rp_visit_children(expr, analyse_expr, tests);
}

static void record_lets(RpExpr **slot, void *lets) {
  for (uint32_t i = 0; (*slot)->kind == RP_EXPR_LET && i < (*slot)->bindings.count; i++)
    g_hash_table_insert(lets, (*slot)->bindings.items[i], *slot);
  rp_visit_children(*slot, record_lets, lets);
}

void rp_add_type_tests(RpTypeTests *tests, RpBinding *binding) {
  if (!binding->body)
    return;
  bool is_specialised = rp_get_origin(tests->optimiser, binding) & RP_OPT_SPECIALISE;
  tests->loop = binding->var->binding && !is_specialised ? binding : nullptr;
  analyse_expr(&binding->body, tests);
  if (binding->var->binding)
    record_lets(&binding->body, tests->lets);
}

RpTypeTests rp_find_type_tests(RpOptimiser *optimiser) {
  RpArena *arena = optimiser->scratch;
  RpTypeTests tests = {optimiser,
                       rp_arena_map_new(arena),
                       rp_arena_map_new(arena),
                       rp_arena_map_new(arena),
                       rp_arena_map_new(arena),
                       rp_arena_map_new(arena),
                       nullptr};
  RpBindings unfoldings = rp_view_bindings(optimiser->module->unfoldings);
  RpBindings own = rp_get_top_level(optimiser->module);
  RpBindings all = RP_CONCATENATE(arena, unfoldings, own);
  RP_FOR_EACH(binding, all) {
    rp_add_type_tests(&tests, binding);
  }
  return tests;
}

void rp_add_to_group(const RpTypeTests *tests, const RpBinding *member, RpBinding *binding) {
  RpModule *module = tests->optimiser->module;
  RpExpr *let = g_hash_table_lookup(tests->lets, member);
  if (!let) {
    g_ptr_array_add(module->bindings, binding);
    return;
  }
  // RP_APPEND takes amortised constant time, but only extends a slice that it has built.
  if (g_hash_table_add(tests->extended_lets, let)) {
    RpBindings members = let->bindings;
    let->bindings = (RpBindings){0};
    for (uint32_t i = 0; i < members.count; i++)
      RP_APPEND(module->arena, let->bindings, members.items[i]);
  }
  RP_APPEND(module->arena, let->bindings, binding);
  let->recursive = true;
}
