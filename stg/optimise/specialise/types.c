// Type specialisation. A function that tests the types of its arguments, as the Prelude's operators
// do, is copied for each known combination of types. Note [Constant propagation] analyses the
// copies as they are created, and every test that it decides is removed.
#include "stg/optimise/analysis/sccp.h"
#include "stg/optimise/specialise/specialiser.h"
#include "stg/optimise/specialise/type_tests.h"

enum { MAX_SIZE = 1000, MAX_COPIES = 8 };

typedef struct Pass {
  RpSpecialiser *specialiser;
  RpTypeTests tests;
  RpSccp *sccp;
} Pass;

static RpBinding *choose_copy(RpBinding *callee, const RpKnownValue *args, void *context) {
  Pass *pass = context;
  RpSpecialisationKey key = rp_make_key(pass->specialiser, callee);
  bool has_known = false, has_unknown = false;
  for (uint32_t i = 0; i < callee->params.count; i++) {
    if (!g_hash_table_contains(pass->tests.tested, callee->params.items[i]))
      continue;
    key.types[i] = g_hash_table_lookup(pass->tests.boxes, args[i].constructor);
    *(key.types[i] ? &has_known : &has_unknown) = true;
  }
  RpExpr *let = g_hash_table_lookup(pass->tests.lets, callee);
  // A copy of an import is profitable only if it is recursive or has no test left.
  if (!has_known || (!callee->var->module && !let) || !rp_is_small(callee->body, MAX_SIZE) ||
      (has_unknown && !callee->var->binding && !rp_uses_var(callee->body, callee->var)))
    return callee;
  guint copy_count = pass->specialiser->copies->len;
  RpBinding *copy = rp_get_copy(pass->specialiser, key, RP_OPT_SPECIALISE, MAX_COPIES);
  if (pass->specialiser->copies->len > copy_count) {
    g_hash_table_insert(pass->tests.lets, copy, let);
    rp_add_type_tests(&pass->tests, copy);
  }
  return copy ?: callee;
}

static void apply_results(RpExpr **slot, void *context) {
  Pass *pass = context;
  RpOptimiser *optimiser = pass->specialiser->optimiser;
  RpExpr *expr = *slot;
  const RpBinding *callee =
      expr->kind == RP_EXPR_CALL ? rp_get_chosen_callee(pass->sccp, expr) : nullptr;
  if (callee && callee->var != expr->head.var) {
    expr->head.var = callee->var;
    optimiser->changes |= RP_OPT_SPECIALISE;
  }
  if (expr->kind == RP_EXPR_BIND && expr->bound->kind == RP_EXPR_PRIMOP && expr->vars.count == 1) {
    RpKnownValue value = rp_get_var_value(pass->sccp, expr->vars.items[0]);
    if (value.kind == RP_ONE_WORD) {
      expr->bound = rp_make_result(optimiser->module, expr->position,
                                   (RpAtom){.kind = RP_ATOM_WORD, .word = value.word});
      optimiser->changes |= RP_OPT_SPECIALISE;
    }
  }
  rp_visit_children(expr, apply_results, context);
}

void rp_specialise_types(RpSpecialiser *specialiser) {
  RpOptimiser *optimiser = specialiser->optimiser;
  Pass pass = {specialiser, rp_find_type_tests(optimiser), nullptr};
  if (!g_hash_table_size(pass.tests.tested))
    return;
  pass.sccp = rp_run_sccp(optimiser, choose_copy, &pass);
  rp_visit_top_level(optimiser->module, apply_results, &pass);
  // Copies that only unfoldings call are dead.
  if (!optimiser->changes)
    return;
  RpBindings copies = rp_view_bindings(specialiser->copies);
  rp_visit_bodies(copies, apply_results, &pass);
  RP_FOR_EACH(copy, copies) {
    rp_add_to_group(&pass.tests, copy, copy);
  }
}
