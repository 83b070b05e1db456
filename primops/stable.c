#include "reprise/primops/stable.h"

#include "reprise/eval/check.h"
#include "rts/weak/stable_names.h"
#include "rts/weak/stable_pointers.h"

void *rp_prim_make_stable_pointer(RpCap *cap, RpWord object) {
  return rp_stable_pointer_new(cap, object);
}

// A type checker cannot rule out a freed stable pointer, so unchecked programs run the guard too.
RpWord rp_prim_dereference_stable_pointer(RpCap *cap, const void *stable) {
  if (RP_UNLIKELY(!rp_stable_pointer_is_live(cap, stable)))
    rp_check_guard(cap, nullptr, rp_guard_stable_pointer(stable), "deRefStablePtr#", nullptr);
  return rp_stable_pointer_dereference(cap, stable);
}

void rp_prim_free_stable_pointer(RpCap *cap, const void *stable) {
  if (rp_stable_pointer_is_live(cap, stable))
    rp_stable_pointer_free(cap, stable);
}

const char *rp_guard_stable_pointer(const void *stable) {
  return rp_stable_pointer_is_live(rp_get_current_capability(), stable)
             ? nullptr
             : "the stable pointer has been freed, or was never made";
}

typedef struct KeepAliveFrame {
  const RpInfo *info;
  RpWord object;
} KeepAliveFrame;

static RP_CODE(pop_keep_alive) {
  sp += RP_WORDS_OF(KeepAliveFrame);
  RP_JUMP_SAME_REGISTERS(RP_TOP_CODE);
}

const RpInfo rp_keep_alive_frame_info = {.code = pop_keep_alive,
                                         .size_words = RP_WORDS_OF(KeepAliveFrame),
                                         .kind = RP_FRAME,
                                         .passes_results = true,
                                         .reps = "p",
                                         .name = "keepAlive#"};

RpWord rp_prim_make_stable_name(RpCap *cap, RpWord **hp, RpWord object) {
  return RP_WITH_SAVED_HP(rp_get_stable_name(cap, object));
}
