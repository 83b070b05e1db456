#include <Rts.h>
#include <pthread.h>

static HsStablePtr waiting_mvar;

static void *wake_haskell(void *result) {
  *(int *)result = 42;
  hs_try_putmvar(-1, waiting_mvar);
  return NULL;
}

void put_from_os_thread(HsStablePtr mvar, int *result) {
  pthread_t thread;
  waiting_mvar = mvar;
  pthread_create(&thread, NULL, wake_haskell, result);
  pthread_detach(thread);
}

HsInt sum_first_bytes(StgArrBytes **arrays, HsInt count) {
  HsInt sum = 0;
  for (HsInt i = 0; i < count; i++)
    sum += (HsInt)arrays[i]->payload[0];
  return sum;
}

HsDouble apply_in_c(HsStablePtr function) {
  Capability *cap = rts_lock();
  HaskellObj partial = rts_apply(cap, (HaskellObj)deRefStablePtr(function), rts_mkInt(cap, 3));
  HaskellObj action = rts_apply(cap, partial, rts_mkDouble(cap, 1.5));
  HaskellObj result;
  rts_evalIO(&cap, rts_apply(cap, (HaskellObj)runIO_closure, action), &result);
  rts_checkSchedStatus("apply_in_c", cap);
  HsDouble product = rts_getDouble(result);
  rts_unlock(cap);
  return product;
}

int startProcess(void) {
  return 5;
}

int integerAdd(int left, int right) {
  return left + right;
}
