// A CAF that only builds a record of functions, such as the dictionary `eqPair eqInt eqInt`,
// becomes a static record, whose fields Note [Constant specialisation] can then see.
#include "stg/optimise/passes.h"

enum { MAX_SIZE = 160 };

// The record that `body` returns, if `body` only allocates and one allocation is a function.
static const RpBinding *find_built_record(const RpExpr *body) {
  bool makes_function = false;
  for (; body->kind == RP_EXPR_LET; body = body->body)
    makes_function |= body->bindings.items[0]->kind == RP_BINDING_FUNCTION;
  if (!makes_function || body->kind != RP_EXPR_RETURN || body->args.count != 1)
    return nullptr;
  const RpBinding *record = rp_get_binding(body->args.items[0], RP_BINDING_CONSTRUCTOR);
  return record && rp_is_record(record->constructor) ? record : nullptr;
}

static bool inline_builder(RpModule *module, RpBinding *caf) {
  const RpBinding *builder = rp_get_callee(caf->body);
  if (!builder || !rp_is_small(builder->body, MAX_SIZE) || !find_built_record(builder->body))
    return false;
  caf->body = rp_inline_call(module, builder, caf->body);
  return true;
}

static bool hoist_record(RpModule *module, RpBinding *caf) {
  const RpBinding *record = find_built_record(caf->body);
  if (!record)
    return false;
  rp_hoist_lets(module, caf->body);
  rp_replace_with_constructor(module, caf, record);
  return true;
}

static bool transform_cafs(RpModule *module, bool (*transform)(RpModule *, RpBinding *)) {
  bool changed = false;
  for (guint i = 0; i < module->bindings->len; i++) { // the list grows
    RpBinding *binding = module->bindings->pdata[i];
    changed |= binding->kind == RP_BINDING_THUNK && transform(module, binding);
  }
  return changed;
}

void rp_make_records_static(RpOptimiser *optimiser) {
  if (transform_cafs(optimiser->module, inline_builder))
    rp_run_simplifier(optimiser);
  if (transform_cafs(optimiser->module, hoist_record))
    optimiser->changes |= RP_OPT_RECORDS;
}
