#include "rts/heap/caf.h"

#include "rts/heap/update.h"

void rp_statics_destroy(RpStatics *statics) {
  rp_revert_cafs(statics);
  rp_map_free(&statics->cafs);
  rp_map_free(&statics->reached_cafs);
  rp_map_free(&statics->immediate_keys);
  rp_vector_free(&statics->young_cafs);
}

RpWord rp_find_caf_value(RpCap *cap, RpWord caf) {
  RpStatics *statics = &cap->heap->statics;
  rp_lock(cap, &statics->lock);
  const RpWord *entry = rp_map_find(&statics->cafs, caf);
  RpWord value = entry ? *entry : 0;
  rp_unlock(cap, &statics->lock);
  return value;
}

// Another capability may have instantiated the CAF since the caller looked it up.
static RpWord instantiate_caf(RpCap *cap, const RpCaf *caf) {
  RpStatics *statics = &cap->heap->statics;
  RpThunk *thunk = rp_allocate(cap, RP_WORDS_OF(RpThunk));
  *thunk = (RpThunk){caf->thunk_info, 0};
  rp_lock(cap, &statics->lock);
  const RpWord *entry = rp_map_find(&statics->cafs, (RpWord)caf);
  RpWord value = entry ? *entry : (RpWord)thunk;
  if (!entry) {
    rp_map_insert(cap, &statics->cafs, (RpWord)caf, value);
    rp_vector_push(cap, &statics->young_cafs, (RpWord)caf);
  }
  rp_unlock(cap, &statics->lock);
  return value;
}

static void publish_value(RpCap *cap, RpCaf *caf, RpWord value) {
  RpHeap *heap = cap->heap;
  rp_lock(cap, &heap->statics.lock);
  if (caf->info == &rp_caf_info) {
    *rp_map_find(&heap->statics.cafs, (RpWord)caf) = value;
    rp_make_indirection((RpThunk *)caf, value);
    if (rp_range_contains(heap->objects, value) && !rp_is_old(heap, value))
      rp_vector_push(cap, &heap->statics.young_cafs, (RpWord)caf);
  }
  rp_unlock(cap, &heap->statics.lock);
}

void rp_revert_cafs(const RpStatics *statics) {
  for (size_t i = 0; statics->publishes_cafs && i < statics->cafs.capacity; i++)
    if (statics->cafs.entries[i].key)
      ((RpCaf *)statics->cafs.entries[i].key)->info = &rp_caf_info;
}

static __attribute__((noinline)) RP_CODE(publish_caf) {
  publish_value(cap, (RpCaf *)r1, r0);
  RP_RETURN(r0);
}

static RP_CODE(enter_caf) {
  RpWord value = rp_resolve_indirection(cap, r0);
  if (RP_LIKELY(RP_TAG(value)))
    RP_JUMP(cap->heap->statics.publishes_cafs ? publish_caf : RP_TOP_CODE, value, r0);
  if (value != r0)
    RP_ENTER(value);
  cap->hp = hp;
  value = instantiate_caf(cap, (const RpCaf *)r0);
  hp = cap->hp;
  if (RP_TAG(value))
    RP_RETURN(value);
  RP_ENTER(value);
}

const RpInfo rp_caf_info = {.code = enter_caf, .kind = RP_CAF, .name = "CAF"};
