// Returning to a mask frame: Note [Masks] in reprise/control/mask.h.
#include "reprise/control/mask.h"

#include "reprise/eval/eval.h"
#include "rts/eval/values.h"
#include "rts/stack/walk.h"

// An asynchronous exception may capture the results being returned, so their representations are
// needed. An unchecked program does not set cap->result_reps, so read them from the frame that will
// receive the results.
static const char *get_pending_result_reps(RpCap *cap) {
  if (cap->checked)
    return cap->result_reps ? cap->result_reps : "p";
  RpWalk walk = rp_walk_stack(cap);
  const RpInfo *receiver;
  do
    receiver = rp_get_frame_info(rp_walk_next(&walk));
  while (receiver->passes_results);
  rp_walk_end(&walk);
  return receiver->kind == RP_VALUES_FRAME ? receiver->reps : rp_get_register_reps(receiver);
}

static RP_CODE(save_results_and_deliver) {
  RP_STORE_REGISTERS();
  RP_SAVE();
  rp_suspend_registers(cap, nullptr, get_pending_result_reps(cap));
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}

static RP_CODE(restore_mask) {
  RpMask mask = ((RpMaskFrame *)sp)->outer_mask;
  sp = rp_pop_control_frame(cap, sp, RP_WORDS_OF(RpMaskFrame));
  cap->mask = mask;
  if (RP_UNLIKELY(cap->has_pending_async_exception && mask == RP_UNMASKED))
    RP_JUMP_SAME_REGISTERS(save_results_and_deliver);
  RP_JUMP_SAME_REGISTERS(RP_TOP_CODE);
}

const RpInfo rp_mask_frame_info = {.code = restore_mask,
                                   .size_words = RP_WORDS_OF(RpMaskFrame),
                                   .kind = RP_MASK_FRAME,
                                   .passes_results = true,
                                   .reps = "ww",
                                   .name = "mask"};
