// Recognising an action, so that a checked program can fail when a statement discards one.
#include "reprise/eval/check.h"
#include "reprise/eval/eval.h"

static bool is_action(RpWord value) {
  if (rp_needs_entering(&value))
    return false;
  const RpInfo *info = rp_get_info(value);
  // A continuation also takes `()`, but is an action only after its first argument is applied.
  if (info->kind == RP_PARTIAL)
    info = rp_get_info(((const RpPartial *)rp_untag_other(value))->function);
  else if (info->kind != RP_FUNCTION)
    return false;
  return rp_get_register_reps(info)[info->arity] == RP_REP_VOID;
}

const char *rp_guard_not_action(RpWord value) {
  if (rp_is_immediate(value) || !is_action(value))
    return nullptr;
  return "the statement's result is an action that has not run; apply it to `()`, or discard it "
         "with `_ <-`";
}
