#include "reprise/control/mask.h"

#include "rts/control/raise.h"

RP_CODE(rp_prim_raise) {
  RP_JUMP(rp_raise_code, r0);
}

bool rp_prim_mask(RpCap *cap, RpWord **sp, RpWord **hp) {
  return rp_push_mask(cap, sp, hp, RP_MASKED);
}

bool rp_prim_mask_uninterruptible(RpCap *cap, RpWord **sp, RpWord **hp) {
  return rp_push_mask(cap, sp, hp, RP_MASKED_UNINTERRUPTIBLE);
}

bool rp_prim_unmask(RpCap *cap, RpWord **sp, RpWord **hp) {
  return rp_push_mask(cap, sp, hp, RP_UNMASKED);
}
