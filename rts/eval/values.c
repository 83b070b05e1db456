#include "rts/eval/values.h"

#include <string.h>

#include "reprise/eval/eval.h"

RP_CODE(rp_restore_registers) {
  RpValuesFrame *frame = (RpValuesFrame *)sp;
  const RpInfo *target = frame->target;
  cap->result_reps = frame->auxiliary_text;
  sp = rp_pop_values(frame, cap->registers);
  // The frame may be in another chunk by now, and the thunk may have been evaluated.
  if (!target || target->kind == RP_FRAME)
    RP_JUMP_STORED(RP_TOP_CODE);
  if (target->kind == RP_THUNK || target->kind == RP_SELECTOR)
    RP_JUMP_STORED(rp_evaluate);
  RP_JUMP_STORED(target->code);
}

static const RpInfo suspended_info = {
    .code = rp_restore_registers, .kind = RP_VALUES_FRAME, .name = "suspended"};

void rp_suspend_registers(RpCap *cap, const RpInfo *target, const char *reps) {
  RpValuesFrame *frame = rp_push_values(cap, &suspended_info, cap->registers, reps, strlen(reps));
  frame->target = target;
  frame->auxiliary_text = cap->result_reps;
  cap->result_reps = nullptr;
}

static RP_CODE(evaluate_value) {
  RpWord pointer = sp[1];
  sp += 2;
  RP_JUMP(rp_evaluate, pointer);
}

// This frame starts a thread, so cap->source_position is unrelated to the call.
static RP_CODE(run_action) {
  RpWord action = sp[1];
  sp += 2;
  RP_JUMP(rp_get_checked_call_code(cap, action, RP_SIGNATURE_ACTION, "v", nullptr), action);
}

static RP_CODE(run_handler) {
  RpWord handler = sp[1];
  RpWord value = sp[2];
  sp += 3;
  RP_RUN_HANDLER(handler, value);
}

void rp_push_evaluation(RpCap *cap, RpWord pointer) {
  static const RpInfo info = RP_FRAME_INFO(evaluate_value, "p", "");
  rp_push_frame(cap, &info, info.size_words)[1] = pointer;
}

const RpInfo rp_action_frame_info = RP_FRAME_INFO(run_action, "p", "");

void rp_push_handler_call(RpCap *cap, RpWord handler, RpWord value) {
  static const RpInfo info = RP_FRAME_INFO(run_handler, "pp", "");
  RpWord *frame = rp_push_frame(cap, &info, info.size_words);
  frame[1] = handler;
  frame[2] = value;
}
