// Capabilities and sparks.
#include "rts/base/processors.h"
#include "rts/base/sizes.h"
#include "rts/control/raise.h"
#include "rts/runtime/capabilities.h"
#include "rts/thread/wait.h"

RpWord rp_prim_get_capability_count(const RpCap *cap) {
  return rp_get_scheduler(cap)->enabled_count;
}

RP_CODE(rp_prim_set_capability_count) {
  if (rp_in_transaction(cap))
    RP_JUMP(rp_raise_error, RP_ERROR_NESTED_ATOMICALLY);
  RP_SAVE();
  rp_push_wait_frame(cap, &rp_done_frame_info, 0, 0);
  rp_set_capability_count(cap, (RpInt)r0 < 1 ? 1 : rp_min(r0, RP_MAX_CAPABILITIES));
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}

RpWord rp_prim_get_processor_count([[maybe_unused]] const RpCap *cap) {
  return rp_count_processors();
}

RpWord rp_prim_par(RpCap *cap, RpWord pointer) {
  rp_add_spark(cap, pointer);
  return 1;
}

RpWord rp_prim_spark(RpCap *cap, RpWord pointer) {
  rp_add_spark(cap, pointer);
  return pointer;
}

void rp_prim_get_spark(RpCap *cap, RpWord *found, RpWord *spark) {
  RpWord thunk = rp_take_spark(cap);
  *found = thunk != 0;
  *spark = thunk ?: rp_tag_other(cap->thread);
}

RpWord rp_prim_count_sparks(const RpCap *cap) {
  return RP_LOAD_RELAXED(cap->local_scheduler->sparks.count);
}
