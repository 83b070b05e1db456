// The objects that a thunk becomes: a blackhole while it is evaluated, and then an indirection.
#include "reprise/object/object.h"
#include "rts/base/scheduler_hooks.h"

static RP_CODE(enter_indirection) {
  RpWord target = ((RpThunk *)r0)->payload;
  if (RP_LIKELY(RP_TAG(target)))
    RP_RETURN(target);
  RP_ENTER(target);
}

static RP_CODE(enter_blackhole) {
  RP_JUMP(cap->runtime->scheduler_hooks->enter_blackhole, r0);
}

const RpInfo rp_indirection_info = {.code = enter_indirection,
                                    .size_words = RP_WORDS_OF(RpThunk),
                                    .pointer_count = 1,
                                    .kind = RP_INDIRECTION,
                                    .name = "indirection"};

#define BLACKHOLE_INFO(pointers)                                                                   \
  {.code = enter_blackhole,                                                                        \
   .size_words = RP_WORDS_OF(RpThunk),                                                             \
   .pointer_count = (pointers),                                                                    \
   .kind = RP_BLACKHOLE,                                                                           \
   .name = "blackhole"}

const RpInfo rp_blackhole_info = BLACKHOLE_INFO(0);
const RpInfo rp_updating_blackhole_info = BLACKHOLE_INFO(0);
const RpInfo rp_awaited_blackhole_info = BLACKHOLE_INFO(1);

const RpInfo rp_static_reference_table_info = {.kind = RP_STATIC_REFERENCE_TABLE,
                                               .name = "references"};
