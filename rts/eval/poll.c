// The handler for a failed heap or stack check: Note [Checks and safepoints].
#include "reprise/eval/eval.h"
#include "rts/base/scheduler_hooks.h"
#include "rts/eval/values.h"

RP_CODE(rp_safepoint) {
  RP_JUMP(cap->runtime->scheduler_hooks->safepoint, RP_UNSET);
}

RP_CODE(rp_poll) {
  RP_STORE_REGISTERS();
  const RpInfo *info = cap->trampoline_target;
  // A join point has a frame, but jumps to it do not write the frame's header.
  if (info->kind == RP_FRAME)
    sp[0] = (RpWord)info;
  RP_SAVE();
  RP_NOTIFY(cap, on_poll, info);
  rp_grow_stack(cap, info->stack_words);
  if (!RP_HEAP_CHECK_FAILS() && __atomic_load_n(&cap->sp_limit, __ATOMIC_RELAXED) != UINTPTR_MAX) {
    RP_LOAD();
    RP_JUMP_STORED(info->code);
  }
  rp_suspend_registers(cap, info, rp_get_register_reps(info));
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}
