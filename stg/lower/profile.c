#include "stg/lower/profile.h"

#include "reprise/observe/profile.h"
#include "stg/ir/query.h"
#include "stg/lower/data.h"
#include "stg/lower/objects.h"

static RpLabel *define_origin(RpLowerer *lowerer, RpPosition position, const char *operation) {
  RpOrigin origin = {.source = {.line = position.line, .column = position.column}};
  RpData *data = rp_define_record(lowerer, RP_DATA_MUTABLE, nullptr, &origin, sizeof origin);
  RP_FIELD_WORD(data, RpOrigin, source.function) =
      rp_get_string_word(lowerer, position.function ?: "");
  RP_FIELD_WORD(data, RpOrigin, source.file) = rp_get_string_word(lowerer, position.file ?: "");
  RP_FIELD_WORD(data, RpOrigin, operation) = rp_get_string_word(lowerer, operation);
  return data->label;
}

static bool is_from_another_module(const RpVar *var) {
  return var->binding ? !var->binding->position.is_own : var->module != nullptr;
}

// A continuation can be called as a function of an action and `()`.
static bool may_call_continuation(const RpLowerer *lowerer, const RpExpr *call) {
  return !call->head.var->binding &&
         rp_reps_equal(rp_get_atom_reps(lowerer->arena, call->args), "pv");
}

static void record_call(RpLowerer *lowerer, RpPosition position, const char *operation) {
  RpLabel *origin = define_origin(lowerer, position, operation);
  RP_CALL_RUNTIME(lowerer->builder, RP_TYPE_VOID, "rp_record_call_origin", &rp_cap_operand,
                  &rp_sp_operand, rp_make_address(lowerer->builder, origin, 0));
}

void rp_profile_call(RpLowerer *lowerer, const RpExpr *call) {
  if (lowerer->module->profiled && call->position.is_own && call->head.kind == RP_ATOM_VAR &&
      (is_from_another_module(call->head.var) || may_call_continuation(lowerer, call)))
    record_call(lowerer, call->position, rp_get_source_name(lowerer->arena, call->head.var->name));
}

static void profile_capture(RpLowerer *lowerer, const RpExpr *capture) {
  RpBuilder *builder = lowerer->builder;
  RP_STORE_CAP(builder, sp, &rp_sp_operand);
  if (!capture->position.is_own) {
    RP_CALL_RUNTIME(builder, RP_TYPE_VOID, "rp_find_site", &rp_cap_operand);
    return;
  }
  RpLabel *origin = define_origin(lowerer, capture->position, capture->primop->name);
  RP_CALL_RUNTIME(builder, RP_TYPE_VOID, "rp_begin_own_capture", &rp_cap_operand,
                  rp_make_address(builder, origin, 0));
}

static bool is_resume(const RpPrimop *primop) {
  return g_str_has_prefix(primop->c_name, "resume") || g_str_equal(primop->c_name, "discontinue");
}

void rp_profile_control(RpLowerer *lowerer, const RpExpr *control) {
  if (!lowerer->module->profiled)
    return;
  if (control->kind == RP_EXPR_CONTROL && control->vars.count)
    profile_capture(lowerer, control);
  else if (control->position.is_own && is_resume(control->primop))
    record_call(lowerer, control->position, control->primop->name);
}
