#include "rts/heap/ownership.h"

#include "rts/heap/heap.h"

void rp_share_nursery(RpCap *cap) {
  if (!cap->is_parallel)
    return;
  RpRange nursery = rp_get_nursery_range(cap);
  cap->fast_updates = rp_make_range(cap->hp, (void *)(nursery.start + nursery.size_bytes));
  cap->private_thunks.size_bytes = cap->fast_updates.size_bytes;
  RP_STORE_RELEASE(cap->private_thunks.start, cap->fast_updates.start);
}

RpCap *rp_find_private_owner(const RpCap *cap, RpWord address) {
  int index = rp_find_nursery_index(cap->heap, address);
  RpCap *owner = index < 0 ? nullptr : cap->runtime->caps[index];
  return owner && address >= RP_LOAD_ACQUIRE(owner->private_thunks.start) ? owner : nullptr;
}
