// Running code for a host.
#include <string.h>

#include "reprise/control/control.h"
#include "rts/control/raise.h"
#include "rts/embed/host.h"

static const char host_caller[] = "the host";

RpWord rp_evaluate_for_host(RpHost *host, RpWord pointer) {
  static const RpCallShape shape = {.arguments = "", .results = "p", .caller = host_caller};
  if (!pointer || RP_TAG(pointer))
    return pointer;
  RpInvocation invocation = {.shape = &shape};
  if (!rp_run_for_host(host, pointer, &invocation))
    return 0;
  RpValue *result = (RpValue *)invocation.result;
  RpWord value = rp_dereference_handle(host, result);
  rp_value_release(host, result);
  return value;
}

static bool evaluate_argument([[maybe_unused]] RpCap *cap, RpHostCall *call) {
  return rp_set_host_result(
      call, rp_evaluate_for_host(call->host, rp_dereference_handle(call->host, call->argument)));
}

RpValue *rp_host_evaluate(RpHost *host, RpValue *value) {
  return rp_dispatch_for_value(
      &(RpHostCall){.host = host, .handler = evaluate_argument, .argument = value});
}

// ---- Applying

// `call->input` is the array of arguments. `call->name` is the result's representation, or NULL to
// discard the result.
static bool call_function(RpHostCall *call, RpWord function, bool is_action) {
  if (call->count >= RP_MAX_ARITY)
    return rp_reject_host_call(call->host, "a call takes fewer than %d arguments", RP_MAX_ARITY);
  RpWord arguments[call->count + 1];
  char reps[call->count + 2];
  for (size_t i = 0; i < call->count; i++) {
    RpValue *argument = ((RpValue *const *)call->input)[i];
    if (!rp_dereference_handle(call->host, argument))
      return false;
    arguments[i] = (RpWord)argument;
    reps[i] = RP_REP_POINTER;
  }
  memcpy(reps + call->count, is_action ? "v" : "\0", 2);
  RpCallShape shape = {reps, call->name, rp_encode_signature(reps), host_caller};
  RpInvocation invocation = {.shape = &shape, .arguments = arguments};
  bool returned = rp_run_for_host(call->host, function, &invocation);
  call->result = (RpValue *)invocation.result;
  return returned;
}

static bool apply_argument(RpHostCall *call, bool is_action) {
  RpWord function =
      rp_evaluate_for_host(call->host, rp_dereference_handle(call->host, call->argument));
  if (!function)
    return false;
  RpKind kind = rp_get_info(function)->kind;
  if (kind != RP_FUNCTION && kind != RP_PARTIAL && kind != RP_CONTINUATION)
    return rp_report_type_mismatch(call->host, function, "a function");
  return call_function(call, function, is_action);
}

static bool apply_function([[maybe_unused]] RpCap *cap, RpHostCall *call) {
  return apply_argument(call, false);
}

static bool perform_action([[maybe_unused]] RpCap *cap, RpHostCall *call) {
  return apply_argument(call, true);
}

static RpHostCall make_application_call(RpHost *host, bool (*handler)(RpCap *, RpHostCall *),
                                        RpValue *function, RpValue *const *arguments,
                                        size_t count) {
  return (RpHostCall){.host = host,
                      .handler = handler,
                      .argument = function,
                      .name = "p",
                      .input = arguments,
                      .count = count};
}

RpValue *rp_host_apply(RpHost *host, RpValue *function, RpValue *const *arguments, size_t count) {
  RpHostCall call = make_application_call(host, apply_function, function, arguments, count);
  return rp_dispatch_for_value(&call);
}

RpValue *rp_host_perform(RpHost *host, RpValue *function, RpValue *const *arguments, size_t count) {
  RpHostCall call = make_application_call(host, perform_action, function, arguments, count);
  return rp_dispatch_for_value(&call);
}

bool rp_host_execute(RpHost *host, RpValue *function, RpValue *const *arguments, size_t count) {
  RpHostCall call = make_application_call(host, perform_action, function, arguments, count);
  call.name = nullptr;
  return rp_dispatch_host_call(&call);
}

// ---- Resuming

// A static function closure that takes a continuation and a value.
typedef struct Resumer {
  const RpInfo *info;
  bool consumes;
  const RpInfo *next; // the code that returns or raises the value
} Resumer;

enum { RESUMER_TAG = 2 };

static RP_CODE(return_value) {
  RP_RETURN(r0);
}

static RP_CODE(raise_value) {
  RP_JUMP(rp_raise_code, r0);
}

static RP_CODE(run_resumer) {
  const Resumer *resumer = rp_untag(r0);
  bool ready = rp_resume(cap, &sp, &hp, r1, resumer->consumes);
  r0 = r2;
  if (!ready)
    RP_POLL(resumer->next);
  RP_JUMP(resumer->next->code, r0);
}

static const RpInfo returning_info = RP_BLOCK_INFO(return_value, "p");
static const RpInfo raising_info = RP_BLOCK_INFO(raise_value, "p");
static const RpInfo resumer_info = {.code = run_resumer,
                                    .size_words = RP_WORDS_OF(Resumer),
                                    .arity = RESUMER_TAG,
                                    .kind = RP_FUNCTION,
                                    .reps = "wapep",
                                    .name = "a resumption"};

// `call->output` points to the Resumer.
static bool resume_continuation([[maybe_unused]] RpCap *cap, RpHostCall *call) {
  RpHost *host = call->host;
  RpWord continuation = rp_evaluate_for_host(host, rp_dereference_handle(host, call->argument));
  if (continuation && rp_get_info(continuation)->kind != RP_CONTINUATION)
    return rp_report_type_mismatch(host, continuation, "a continuation");
  if (!rp_set_host_result(call, continuation))
    return false;
  RpValue *arguments[] = {call->result, *(RpValue *const *)call->input};
  RpHostCall inner = make_application_call(host, nullptr, nullptr, arguments, RESUMER_TAG);
  bool returned = call_function(&inner, (RpWord)call->output + RESUMER_TAG, false);
  rp_value_release(host, arguments[0]);
  call->result = inner.result;
  return returned;
}

static RpValue *resume_with(RpHost *host, const Resumer *resumer, RpValue *continuation,
                            RpValue *value) {
  RpHostCall call = make_application_call(host, resume_continuation, continuation, &value, 1);
  call.output = (void *)resumer;
  return rp_dispatch_for_value(&call);
}

RpValue *rp_host_resume(RpHost *host, RpValue *continuation, RpValue *value) {
  static const Resumer resumer = {&resumer_info, false, &returning_info};
  return resume_with(host, &resumer, continuation, value);
}

RpValue *rp_host_resume_once(RpHost *host, RpValue *continuation, RpValue *value) {
  static const Resumer resumer = {&resumer_info, true, &returning_info};
  return resume_with(host, &resumer, continuation, value);
}

RpValue *rp_host_discontinue(RpHost *host, RpValue *continuation, RpValue *exception) {
  static const Resumer resumer = {&resumer_info, true, &raising_info};
  return resume_with(host, &resumer, continuation, exception);
}
