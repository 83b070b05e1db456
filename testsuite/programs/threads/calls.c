#include "rts/foreign/entry.h"
#include "rts/weak/stable_pointers.h"

static __attribute__((noinline)) RpWord run_action(RpCap *cap, RpWord action) {
  static const RpCallShape shape = {.arguments = "v", .results = "p"};
  RpInvocation invocation = {.shape = &shape};
  RpWord exception = rp_invoke_function(cap, action, &invocation);
  return exception ?: rp_stable_pointer_dereference(cap, (void *)invocation.result);
}

RP_CODE(call_back) {
  RP_SAVE();
  RpWord result = run_action(cap, r0);
  RP_LOAD();
  RP_RETURN(result);
}
