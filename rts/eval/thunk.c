// Updating thunks. A thunk is blackholed on entry, and then overwritten with an indirection.
//
// Eager blackholing releases the free variables, and ensures that a thunk has at most one update
// frame, which always points at a blackhole.
#include "reprise/eval/check.h"
#include "reprise/eval/eval.h"
#include "rts/heap/update.h"

RP_CODE(rp_evaluate) {
  if (RP_TAG(r0))
    RP_RETURN(r0);
  RP_ENTER(r0);
}

// Out of line, so that update_thunk makes no call and needs no C frame.
static __attribute__((noinline)) RP_CODE(update_thunk_slow_path) {
  rp_update(cap, (RpThunk *)r1, r0);
  RP_RETURN(r0);
}

static RP_CODE(update_thunk) {
  if (RP_UNLIKELY(!RP_TAG(r0)))
    RP_ENTER(r0);
  RpThunk *thunk = ((RpUpdateFrame *)sp)->thunk;
  RP_ASSERT(RP_LOAD_RELAXED(thunk->info)->kind == RP_BLACKHOLE,
            "an update frame points at a blackhole");
  RP_ASSERT(rp_get_link_update_count(cap->control) > 0,
            "cap->control counts the update frame on top");
  sp += RP_WORDS_OF(RpUpdateFrame);
  cap->control -= RP_ONE_UPDATE;
  if (RP_UNLIKELY(!rp_range_contains(cap->fast_updates, (RpWord)thunk)))
    RP_JUMP(update_thunk_slow_path, r0, (RpWord)thunk);
  rp_make_indirection(thunk, r0);
  RP_RETURN(r0);
}

RP_CODE(rp_checked_update) {
  rp_check_results(cap, sp, nullptr, rp_get_frame_info(sp)->name);
  RP_JUMP(update_thunk, r0);
}

const RpInfo rp_update_frame_info = RP_UPDATE_FRAME_INFO(update_thunk, "update");
const RpInfo rp_checked_update_frame_info = RP_UPDATE_FRAME_INFO(rp_checked_update, "a thunk");
