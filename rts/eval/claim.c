// Entering a thunk that is not private to the capability: Note [Private thunks].
#include "reprise/eval/eval.h"
#include "rts/base/scheduler_hooks.h"
#include "rts/eval/values.h"
#include "rts/heap/ownership.h"

RP_CODE(rp_retry_evaluation) {
  RP_SAVE();
  rp_push_evaluation(cap, r0);
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}

// The words are copied first, because a waiter may overwrite them as soon as the claim succeeds. A
// header never returns to an earlier value, so success proves that the copy is valid.
static bool copy_and_claim(RpThunk *thunk, const RpInfo *info, RpWord *copy) {
  copy[0] = (RpWord)info;
  for (size_t i = 1; i < info->size_words; i++)
    copy[i] = RP_LOAD_RELAXED(((RpWord *)thunk)[i]);
  return __atomic_compare_exchange_n(&thunk->info, &info, &rp_blackhole_info, false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

// If the copy failed its own heap check, the collection would make it shared, and it would be
// copied again without end. A limit of 0 is a request, and stays.
static void extend_heap_limit(RpCap *cap, RpWord new_limit) {
  RpWord limit = RP_LOAD_RELAXED(cap->hp_limit);
  if (limit)
    __atomic_compare_exchange_n(&cap->hp_limit, &limit, new_limit, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
}

// The thunk's code runs on a private copy, so it needs no second entry point. The update frame of
// the original is directly below that of the copy.
RP_CODE(rp_enter_shared_thunk) {
  RpThunk *thunk = (RpThunk *)r0;
  cap->hp = hp;
  if (RP_HEAP_CHECK_FAILS() ||
      (rp_find_private_owner(cap, r0) && !cap->runtime->scheduler_hooks->share_object(cap, r0)))
    RP_JUMP(rp_retry_evaluation, r0);
  const RpInfo *info = RP_LOAD_ACQUIRE(thunk->info);
  RpWord copy = (RpWord)hp;
  if ((info->kind != RP_THUNK && info->kind != RP_SELECTOR) || !copy_and_claim(thunk, info, hp))
    RP_ENTER(r0);
  hp += info->size_words;
  if (RP_HEAP_CHECK_FAILS())
    extend_heap_limit(cap, (RpWord)hp);
  rp_reserve_stack(cap, &sp, &hp, RP_WORDS_OF(RpUpdateFrame));
  RP_PUSH_UPDATE(&rp_update_frame_info);
  RP_JUMP(info->code, copy);
}
