// The part of HsFFI.h and Rts.h that C may use on any OS thread, in any call and in a finaliser.
#include "reprise/primops/foreign.h"
#include "reprise/primops/stable.h"
#include "stg/ghc/rts/process.h"

static void free_stable_pointer(RpCap *cap, void *stable) {
  rp_prim_free_stable_pointer(cap, stable);
}

static void free_callback(RpCap *cap, void *function) {
  rp_prim_free_callback(cap, function);
}

void hs_free_stable_ptr(void *stable) {
  rp_ghc_borrow_capability(__func__, free_stable_pointer, stable);
}

void hs_free_stable_ptr_unsafe(void *stable) {
  hs_free_stable_ptr(stable);
}

void freeHaskellFunctionPtr(void *function) {
  rp_ghc_borrow_capability(__func__, free_callback, function);
}

void hs_free_fun_ptr(void (*function)(void)) {
  rp_ghc_borrow_capability(__func__, free_callback, (void *)function);
}

// hs_free_stable_ptr_unsafe needs no lock, and an OS thread keeps no state between its calls.
void hs_lock_stable_ptr_table(void) {}
void hs_unlock_stable_ptr_table(void) {}
void hs_lock_stable_tables(void) {}
void hs_unlock_stable_tables(void) {}
void hs_thread_done(void) {}
