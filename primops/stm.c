#include "reprise/thread/concurrent.h"

#include "reprise/eval/eval.h"
#include "rts/stm/transaction.h"
#include "rts/thread/wait.h"

RP_CODE(rp_prim_atomically) {
  RP_JUMP(rp_atomically, r0);
}

RP_CODE(rp_prim_retry) {
  RP_JUMP(rp_retry, RP_UNSET);
}

RP_CODE(rp_prim_catch_retry) {
  RP_JUMP(rp_catch_retry, r0, r1);
}

RP_CODE(rp_prim_catch_stm) {
  RP_JUMP(rp_catch_stm, r0, r1);
}

RpWord rp_prim_new_tvar([[maybe_unused]] RpCap *cap, RpWord **hp, RpWord value) {
  RpTVar *variable = rp_bump(hp, RP_WORDS_OF(RpTVar));
  *variable = (RpTVar){.info = &rp_tvar_info, .value = value, .scope = RP_NEVER_LOGGED};
  return rp_tag_other(variable);
}

RP_CODE(rp_prim_read_committed_tvar);
RP_DEFINE_WAIT_FRAME(reading_info, rp_prim_read_committed_tvar, "pw");

static __attribute__((noinline)) RP_CODE(read_committed_slow_path) {
  RpWord value = rp_read_committed_value(cap, rp_untag_other(r0));
  if (value)
    RP_RETURN(value);
  RP_SAVE();
  rp_push_wait_frame(cap, &reading_info, r0, 0);
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}

RP_CODE(rp_prim_read_committed_tvar) {
  if (RP_UNLIKELY(cap->is_parallel || rp_in_transaction(cap)))
    RP_JUMP(read_committed_slow_path, r0);
  RP_RETURN(((const RpTVar *)rp_untag_other(r0))->value);
}
