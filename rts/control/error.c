// The exceptions that the runtime raises. The program's `runtimeError` constructs their values.
#include "reprise/eval/eval.h"
#include "reprise/heap/allocate.h"
#include "rts/base/base.h"
#include "rts/control/raise.h"

static const char *const messages[] = {
    [RP_ERROR_NO_PROMPT] = "no matching prompt in the current continuation",
    [RP_ERROR_UPDATE_BARRIER] = "the prompt is outside a thunk that is being evaluated",
    [RP_ERROR_TRANSACTION_BARRIER] = "the prompt is outside the current transaction",
    [RP_ERROR_CALLBACK_BARRIER] = "no matching prompt inside the current call from C",
    [RP_ERROR_CONSUMED] = "the continuation has been consumed",
    [RP_ERROR_NON_TERMINATION] = "<<loop>>",
    [RP_ERROR_STACK_OVERFLOW] = "stack overflow",
    [RP_ERROR_HEAP_OVERFLOW] = "heap overflow",
    [RP_ERROR_BLOCKED_ON_MVAR] = "thread blocked indefinitely in an MVar operation",
    [RP_ERROR_BLOCKED_ON_STM] = "thread blocked indefinitely in an STM transaction",
    [RP_ERROR_NESTED_ATOMICALLY] = "atomically inside a transaction",
    [RP_ERROR_USER_INTERRUPT] = "user interrupt",
    [RP_ERROR_BAD_DESCRIPTOR] = "cannot wait for a descriptor that is not open",
    [RP_ERROR_OTHER] = "runtime error",
    [RP_ERROR_ANSWER_TYPE] = "the answer type of the shift is not that of the nearest reset",
    [RP_ERROR_ALLOCATION_LIMIT] = "allocation limit exceeded",
    [RP_ERROR_OPAQUE_PROMPT] = "no matching prompt can be reached",
};

// The thunk is not updated, since it is rarely evaluated twice.
static RP_CODE(build_exception) {
  RpWord error = ((RpThunk *)r0)->payload;
  cap->argument_reps = "wa";
  RP_JUMP(rp_apply, cap->runtime->program.runtime_error, error, (RpWord)messages[error]);
}

static const RpInfo error_info = {.code = build_exception,
                                  .size_words = RP_WORDS_OF(RpThunk),
                                  .kind = RP_THUNK,
                                  .reps = "wp",
                                  .name = "runtime error"};

RpWord rp_make_error(RpCap *cap, RpError error) {
  RpThunk *thunk = rp_allocate(cap, RP_WORDS_OF(RpThunk));
  *thunk = (RpThunk){&error_info, error};
  return (RpWord)thunk;
}

RP_CODE(rp_raise_error) {
  RP_SAVE();
  RpWord exception = rp_make_error(cap, (RpError)r0);
  RP_LOAD();
  RP_JUMP(rp_raise_code, exception);
}
