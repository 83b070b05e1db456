// The loader, for a host: reprise/embed/loader.h.
#include "rts/embed/host.h"
#include "rts/embed/loader.h"

// An error's message must stay valid until the next failure, and this text does.
static bool report_load_failure(RpHost *host) {
  const char *message = rp_get_loader(host->runtime->cap)->failures[RP_HOST_CLIENT].text;
  return rp_set_host_error(host, (RpHostError){.status = RP_HOST_NOT_LOADED, .message = message});
}

static bool start_loader(RpCap *cap, RpHostCall *call) {
  return rp_start_loader(cap, RP_HOST_CLIENT, call->name, (const char *const *)call->input) ||
         report_load_failure(call->host);
}

bool rp_host_start_loader(RpHost *host, const char *compiler, const char *const *options) {
  return rp_dispatch_host_call(&(RpHostCall){
      .host = host, .handler = start_loader, .name = compiler, .input = (const void *)options});
}

static bool run_input(RpCap *cap, RpHostCall *call, bool is_lazy) {
  RpWord action;
  if (!rp_load_input(cap, RP_HOST_CLIENT, call->input, is_lazy, &action))
    return report_load_failure(call->host);
  if (!action)
    return true;
  RpCallShape shape = {"v", "p", rp_encode_signature("v"), "the loader"};
  RpInvocation invocation = {.shape = &shape};
  if (!rp_run_for_host(call->host, action, &invocation))
    return false;
  RpWord result = rp_dereference_handle(call->host, (RpValue *)invocation.result);
  rp_value_release(call->host, (RpValue *)invocation.result);
  RpWord value;
  if (!rp_finish_input(cap, RP_HOST_CLIENT, result, &value))
    return report_load_failure(call->host);
  return !value || rp_set_host_result(call, value);
}

static bool load_input(RpCap *cap, RpHostCall *call) {
  return run_input(cap, call, false);
}

static bool load_lazy_input(RpCap *cap, RpHostCall *call) {
  return run_input(cap, call, true);
}

bool rp_host_load(RpHost *host, const RpInput *input, RpValue **result) {
  RpHostCall call = {.host = host, .handler = load_input, .input = input};
  bool succeeded = rp_dispatch_host_call(&call);
  if (result)
    *result = call.result;
  else
    rp_value_release(host, call.result);
  return succeeded;
}

RpValue *rp_host_load_lazily(RpHost *host, const RpInput *input) {
  return rp_dispatch_for_value(
      &(RpHostCall){.host = host, .handler = load_lazy_input, .input = input});
}

static bool define_constant(RpCap *cap, RpHostCall *call) {
  RpWord value = rp_dereference_handle(call->host, call->argument);
  return value && (rp_define_constant(cap, RP_HOST_CLIENT, call->name, value) ||
                   report_load_failure(call->host));
}

bool rp_host_define(RpHost *host, const char *name, RpValue *value) {
  return rp_dispatch_host_call(
      &(RpHostCall){.host = host, .handler = define_constant, .name = name, .argument = value});
}

static bool load_modules(RpCap *cap, RpHostCall *call) {
  return rp_load_modules(cap, RP_HOST_CLIENT, call->name) || report_load_failure(call->host);
}

bool rp_host_load_file(RpHost *host, const char *path) {
  return rp_dispatch_host_call(&(RpHostCall){.host = host, .handler = load_modules, .name = path});
}

bool rp_host_reload(RpHost *host) {
  return rp_dispatch_host_call(&(RpHostCall){.host = host, .handler = load_modules});
}

const RpCompileError *rp_host_get_compile_error(const RpHost *host, size_t index) {
  return rp_get_compile_error(host->runtime->cap, RP_HOST_CLIENT, index);
}
