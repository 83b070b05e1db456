// Primops that are not part of Reprise.
#include "reprise/generated.h"

RP_CODE(rp_prim_raise);

RP_CODE(divide) {
  if (r1 == 0)
    RP_JUMP(rp_prim_raise, r2);
  RP_RETURN(r0 / r1, r0 % r1);
}

// A copy of a constructor with two pointers, which are swapped.
RP_CODE(swap_fields) {
  const RpWord *old = rp_untag(r0);
  RpWord *copy = rp_bump(&hp, 3);
  copy[0] = old[0];
  copy[1] = old[2];
  copy[2] = old[1];
  RP_RETURN((RpWord)copy + RP_TAG(r0));
}

RP_CODE(sum_of_nine) {
  RP_STORE_REGISTERS();
  RpWord sum = 0;
  for (size_t i = 0; i < 9; i++)
    sum += cap->registers[i];
  RP_RETURN(sum);
}
