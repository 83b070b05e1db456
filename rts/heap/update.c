#include "rts/heap/update.h"

#include "rts/base/scheduler_hooks.h"

// The young space has the highest addresses of the heap, so one comparison tests for it.
void rp_write_indirection(RpCap *cap, RpThunk *blackhole, RpWord value) {
  rp_make_indirection(blackhole, value);
  if ((RpWord)blackhole < cap->young.start)
    rp_remember_slot(cap, &blackhole->payload);
}

// Returns false if the blackhole is awaited. Otherwise no thread can start to wait for it.
static bool exclude_waiters(const RpCap *cap, RpThunk *blackhole) {
  const RpInfo *expected = &rp_blackhole_info;
  if (rp_range_contains(cap->private_thunks, (RpWord)blackhole))
    return blackhole->info == expected;
  return __atomic_compare_exchange_n(&blackhole->info, &expected, &rp_updating_blackhole_info,
                                     false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

void rp_update(RpCap *cap, RpThunk *blackhole, RpWord value) {
  RP_ASSERT(RP_LOAD_RELAXED(blackhole->info)->kind == RP_BLACKHOLE, "only a blackhole is updated");
  if (RP_LIKELY(exclude_waiters(cap, blackhole)))
    rp_write_indirection(cap, blackhole, value);
  else
    cap->runtime->scheduler_hooks->update_awaited_blackhole(cap, blackhole, value);
}
