// Moves functions and constructors without free local variables to the top level. Thunks stay,
// since as CAFs they would retain their values for longer.
#include "stg/ir/liveness.h"
#include "stg/optimise/passes.h"

static void set_module(RpBindings group, const char *module) {
  RP_FOR_EACH(binding, group) {
    binding->var->module = module;
  }
}

static bool is_closed_value(const RpBinding *binding) {
  RP_FOR_EACH(var, binding->free) {
    if (!var->module)
      return false;
  }
  return binding->kind == RP_BINDING_FUNCTION || binding->kind == RP_BINDING_CONSTRUCTOR;
}

static bool move_group(RpModule *module, RpBindings group) {
  set_module(group, module->name);
  RP_FOR_EACH(binding, group) {
    if (!is_closed_value(binding)) {
      set_module(group, nullptr);
      return false;
    }
  }
  RP_FOR_EACH(binding, group) {
    g_ptr_array_add(module->bindings, binding);
  }
  return true;
}

static void move_closed(RpExpr **slot, void *module) {
  while ((*slot)->kind == RP_EXPR_LET && move_group(module, (*slot)->bindings))
    *slot = (*slot)->body;
  rp_visit_children(*slot, move_closed, module);
}

// A CAF that only returns a static constructor becomes a copy of that constructor.
static void remove_trivial_caf(RpModule *module, RpBinding *binding) {
  const RpExpr *body = binding->body;
  if (binding->kind != RP_BINDING_THUNK || body->kind != RP_EXPR_RETURN || body->args.count != 1)
    return;
  const RpBinding *value = rp_get_binding(body->args.items[0], RP_BINDING_CONSTRUCTOR);
  if (value)
    rp_replace_with_constructor(module, binding, value);
}

void rp_make_closures_static(RpOptimiser *optimiser) {
  RpModule *module = optimiser->module;
  if (!rp_find_live_variables(module))
    return;
  for (guint i = 0; i < module->bindings->len; i++) { // the list grows
    RpBinding *binding = module->bindings->pdata[i];
    if (binding->body)
      move_closed(&binding->body, module);
    remove_trivial_caf(module, binding);
  }
}
