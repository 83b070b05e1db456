// Weak pointers.
#include "reprise/eval/check.h"
#include "reprise/primops/address.h"
#include "reprise/primops/sized.h"
#include "rts/base/base.h"
#include "rts/weak/finalise.h"
#include "rts/weak/stable_pointers.h"

static RpWeak *as_weak(RpWord pointer) {
  return rp_untag_other(pointer);
}

void rp_prim_deref_weak(RpCap *cap, RpWord weak, RpWord *alive, RpWord *value) {
  RpWord referent = rp_weak_dereference(cap, as_weak(weak));
  *alive = referent != 0;
  *value = referent ?: weak;
}

void rp_prim_finalise_weak(RpCap *cap, RpWord weak, RpWord *found, RpWord *finaliser) {
  RpWord action = rp_weak_kill(cap, as_weak(weak));
  *found = action != 0;
  *finaliser = action ? action : weak;
}

RpWord rp_prim_add_c_finaliser(RpCap *cap, void *function, void *argument, RpWord has_environment,
                               void *environment, RpWord weak) {
  // A null `function` would crash a later collection, so unchecked programs run the guard too.
  rp_check_guard(cap, nullptr, rp_guard_not_null(function), "addCFinalizerToWeak#", nullptr);

  RpCCall call = {(void (*)(void))function, argument, environment, has_environment != 0};
  return rp_add_c_finaliser(cap, as_weak(weak), call);
}

RpWord rp_prim_make_weak(RpCap *cap, RpWord **hp, RpWord key, RpWord value, RpWord finaliser) {
  return rp_tag_other(RP_WITH_SAVED_HP(rp_weak_new(cap, key, value, finaliser)));
}

RpWord rp_prim_make_plain_weak(RpCap *cap, RpWord **hp, RpWord key, RpWord value) {
  return rp_prim_make_weak(cap, hp, key, value, 0);
}

void rp_prim_set_finaliser_handler(RpCap *cap, RpWord handler) {
  RpWeakPointers *weak_pointers = cap->runtime->weak;
  if (weak_pointers->exception_handler)
    rp_stable_pointer_free(cap, weak_pointers->exception_handler);
  weak_pointers->exception_handler = rp_stable_pointer_new(cap, handler);
}
