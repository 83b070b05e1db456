#include "stg/optimise/specialise/specialiser.h"

// The budget is GROWTH_FACTOR times the size of the module before specialisation, plus FREE_GROWTH.
enum { GROWTH_FACTOR = 6, FREE_GROWTH = 20000 };

RpSpecialiser *rp_specialiser_new(RpOptimiser *optimiser) {
  RpArena *arena = optimiser->scratch;
  if (optimiser->growth_budget == INT64_MAX) {
    optimiser->growth_budget = FREE_GROWTH;
    RP_FOR_EACH(binding, rp_get_top_level(optimiser->module)) {
      if (binding->body)
        optimiser->growth_budget +=
            (int64_t)GROWTH_FACTOR * rp_measure_expr(binding->body, INT32_MAX);
    }
  }
  RpSpecialiser specialiser = {optimiser, rp_arena_table_new(arena, g_str_hash, g_str_equal),
                               rp_arena_map_new(arena), rp_arena_map_new(arena),
                               rp_arena_list_new(arena)};
  return rp_arena_copy(arena, &specialiser, sizeof specialiser);
}

RpSpecialisationKey rp_make_key(const RpSpecialiser *specialiser, const RpBinding *function) {
  RpArena *arena = specialiser->optimiser->scratch;
  return (RpSpecialisationKey){function, RP_NEW(arena, RpVar *, function->params.count),
                               RP_NEW(arena, const RpConstructor *, function->params.count)};
}

static char *format_key(RpArena *arena, RpSpecialisationKey key) {
  GString *text = g_string_new(nullptr);
  g_string_printf(text, "%u", key.function->var->id);
  for (uint32_t i = 0; i < key.function->params.count; i++)
    if (key.values[i] || key.types[i])
      g_string_append_printf(text, " %u=%p:%p", i, (void *)key.values[i],
                             (const void *)key.types[i]);
  return rp_arena_own(arena, g_string_free(text, false), g_free);
}

RpBinding *rp_get_copy(RpSpecialiser *specialiser, RpSpecialisationKey key,
                       RpTransformations origin, unsigned max_copies) {
  RpOptimiser *optimiser = specialiser->optimiser;
  char *text = format_key(optimiser->scratch, key);
  RpBinding *copy = g_hash_table_lookup(specialiser->cache, text);
  unsigned copy_count =
      GPOINTER_TO_UINT(g_hash_table_lookup(specialiser->copy_counts, key.function));
  if (copy || copy_count == max_copies || optimiser->growth_budget <= 0)
    return copy;
  optimiser->growth_budget -= rp_measure_expr(key.function->body, INT32_MAX);
  copy = rp_clone_with_values(optimiser->module, key.function, key.values);
  rp_add_origin(optimiser, copy, origin);
  g_hash_table_insert(specialiser->cache, text, copy);
  g_hash_table_insert(specialiser->copy_counts, (void *)key.function,
                      GUINT_TO_POINTER(copy_count + 1));
  g_ptr_array_add(specialiser->copies, copy);
  return copy;
}

void rp_redirect_call(RpExpr *call, RpSpecialisationKey key, const RpBinding *copy) {
  RpAtoms args = call->args;
  call->head.var = copy->var;
  call->args.count = 0;
  for (uint32_t i = 0; i < args.count; i++)
    if (!key.values[i])
      args.items[call->args.count++] = args.items[i];
}

static void transform_calls(RpExpr **slot, void *specialiser) {
  rp_visit_children(*slot, transform_calls, specialiser);
  rp_transform_static_arguments(specialiser, slot, false);
}

void rp_specialise(RpOptimiser *optimiser) {
  RpSpecialiser *specialiser = rp_specialiser_new(optimiser);
  if (optimiser->requested & RP_OPT_INSTANTIATE)
    rp_visit_top_level(optimiser->module, transform_calls, specialiser);
  if (optimiser->requested & RP_OPT_STATIC_ARGS)
    rp_specialise_constants(specialiser);
  if (optimiser->requested & RP_OPT_SPECIALISE)
    rp_specialise_types(specialiser);
  if (optimiser->requested & RP_OPT_GUESS)
    rp_speculate_types(optimiser);
}
