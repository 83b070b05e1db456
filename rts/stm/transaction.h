// The frames of transactions: Note [Transactions] in stm.h.
#pragma once

#include "rts/thread/thread.h"

// The action is in r0, and the alternative action or the handler in r1.
RP_CODE(rp_atomically);
RP_CODE(rp_catch_retry);
RP_CODE(rp_catch_stm);
RP_CODE(rp_retry);

// The top frame takes no results, both before and after the call.
RP_SLOW_PATH void rp_restart_transaction(RpCap *cap);

RP_INLINE void rp_restart_if_doomed(RpCap *cap) {
  if (RP_UNLIKELY(cap->thread->doomed))
    rp_restart_transaction(cap);
}
