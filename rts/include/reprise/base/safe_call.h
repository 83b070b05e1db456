// The part of a task that generated code uses: Note [Safe calls] in rts/thread/tasks.h.
#pragma once

#include "reprise/base/code.h"

typedef struct RpForeignStatus {
  bool is_in_safe_call;
  bool has_slow_return; // whether the call must end with rp_finish_safe_call
} RpForeignStatus;

// cap->sp and cap->hp must have been saved.
RP_INLINE void rp_begin_safe_call(RpForeignStatus *status) {
  RP_STORE_RELEASE(status->is_in_safe_call, true);
}

// A revoker supplies the fence with membarrier(2), which ThreadSanitizer does not model.
RP_INLINE void rp_end_safe_call(RpForeignStatus *status) {
#ifdef RP_THREAD_SANITIZER
  __atomic_store_n(&status->is_in_safe_call, false, __ATOMIC_SEQ_CST);
#else
  RP_STORE_RELAXED(status->is_in_safe_call, false);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
#endif
}

// Must follow rp_end_safe_call.
RP_INLINE bool rp_has_slow_return(const RpForeignStatus *status) {
  return __atomic_load_n(&status->has_slow_return, __ATOMIC_SEQ_CST);
}
