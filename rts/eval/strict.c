// Evaluating strict parameters and results that arrive unevaluated.
#include "reprise/eval/eval.h"
#include "rts/eval/values.h"

static RP_CODE(evaluate_next_value) {
  RpValuesFrame *frame = (RpValuesFrame *)sp;
  for (; frame->index < frame->count; frame->index++) {
    RpWord value = frame->values[frame->index];
    if (frame->reps[frame->index] == RP_REP_EVALUATED && !RP_TAG(value)) {
      // A single-entry thunk is not blackholed, so it would keep its free variables alive.
      frame->values[frame->index] = 0;
      RP_ENTER(value);
    }
  }
  RP_JUMP(rp_restore_registers, RP_UNSET);
}

static RP_CODE(receive_value) {
  RpValuesFrame *frame = (RpValuesFrame *)sp;
  frame->values[frame->index] = r0;
  RP_JUMP(evaluate_next_value, RP_UNSET);
}

static const RpInfo evaluating_info = {
    .code = receive_value, .kind = RP_VALUES_FRAME, .reps = "p", .name = "strict values"};

RP_CODE(rp_evaluate_registers) {
  RP_STORE_REGISTERS();
  RP_SAVE();
  rp_suspend_registers(cap, cap->trampoline_target, rp_get_register_reps(cap->trampoline_target));
  RP_LOAD();
  sp[0] = (RpWord)&evaluating_info;
  RP_JUMP(evaluate_next_value, RP_UNSET);
}
