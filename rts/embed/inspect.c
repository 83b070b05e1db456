// The inspector, for a host.
#include "rts/observe/inspect/inspect.h"
#include "rts/embed/host.h"

// `call->input` points to a bool that selects the graph format.
static bool describe_value(RpCap *cap, RpHostCall *call) {
  RpWord value = rp_dereference_handle(call->host, call->argument);
  if (value)
    call->output = rp_inspect(cap, value, *(const bool *)call->input, call->count);
  return value;
}

static char *inspect_value(RpHost *host, RpValue *value, bool as_graph, size_t max_items) {
  RpHostCall call = {.host = host,
                     .handler = describe_value,
                     .argument = value,
                     .input = &as_graph,
                     .count = max_items};
  return rp_dispatch_host_call(&call) ? call.output : nullptr;
}

char *rp_value_inspect(RpHost *host, RpValue *value, size_t max_items) {
  return inspect_value(host, value, false, max_items);
}

char *rp_value_inspect_graph(RpHost *host, RpValue *value, size_t max_items) {
  return inspect_value(host, value, true, max_items);
}
