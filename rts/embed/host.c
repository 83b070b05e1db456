// Opening and closing a host, and its errors.
#include "rts/embed/host.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>

#include "reprise/signal.h"
#include "rts/base/loader_hooks.h"
#include "rts/foreign/export.h"
#include "rts/foreign/selection.h"
#include "rts/observe/statistics.h"
#include "rts/runtime/parse_options.h"
#include "rts/thread/safepoint.h"

#include <stdio.h>

#include "rts/runtime/capabilities.h"
#include "rts/thread/scheduler.h"

// ---- Errors

bool rp_set_host_error(RpHost *host, RpHostError error) {
  rp_value_release(host, host->error.exception);
  host->error = error;
  return false;
}

bool rp_reject_host_call(RpHost *host, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(host->message, sizeof host->message, format, arguments);
  va_end(arguments);
  return rp_set_host_error(host,
                           (RpHostError){.status = RP_HOST_REFUSED, .message = host->message});
}

bool rp_report_type_mismatch(RpHost *host, RpWord value, const char *expected) {
  return rp_reject_host_call(host, "expected %s, but found %s", expected, rp_get_info(value)->name);
}

static bool report_exception(RpHost *host, RpWord exception) {
  const RpLoaderHooks *loader = host->runtime->loader;
  const RpHostError *failed_check = loader ? loader->get_failed_check(exception) : nullptr;
  if (failed_check)
    return rp_set_host_error(host, *failed_check);
  return rp_set_host_error(host, (RpHostError){.status = RP_HOST_THROWN,
                                               .message = "an exception was thrown",
                                               .exception = rp_stable_pointer_new(
                                                   rp_get_current_capability(), exception)});
}

static bool report_stop(RpHost *host) {
  const RpRuntime *runtime = host->runtime;
  const char *failure = runtime->misuse_message ?: runtime->failure;
  if (*failure)
    return rp_set_host_error(host, (RpHostError){.status = RP_HOST_FAILED,
                                                 .message = failure,
                                                 .backtrace = runtime->failure_backtrace});
  return rp_set_host_error(host, (RpHostError){.status = RP_HOST_EXITED,
                                               .message = "the program has exited",
                                               .exit_code = runtime->exit_code});
}

const RpHostError *rp_host_error(const RpHost *host) {
  return &host->error;
}

// ---- Dispatching calls

static void run_handler(RpCap *cap, void *context) {
  RpHostCall *call = context;
  // A host may build values indefinitely without running any code that reaches a safepoint.
  rp_collect_if_due(cap);
  RpWord callback_exception = rp_take_callback_exception(cap);
  call->succeeded = callback_exception ? report_exception(call->host, callback_exception)
                                       : call->handler(cap, call);
}

bool rp_dispatch_host_call(RpHostCall *call) {
  return rp_enter_as_host(call->host->runtime, run_handler, call) ? call->succeeded
                                                                  : report_stop(call->host);
}

bool rp_run_for_host(RpHost *host, RpWord function, RpInvocation *invocation) {
  RpWord exception = rp_invoke_function(rp_get_current_capability(), function, invocation);
  return !exception || report_exception(host, exception);
}

static bool do_nothing([[maybe_unused]] RpCap *cap, [[maybe_unused]] RpHostCall *call) {
  return true;
}

bool rp_host_check(RpHost *host) {
  return rp_dispatch_host_call(&(RpHostCall){.host = host, .handler = do_nothing});
}

static bool collect_heap(RpCap *cap, [[maybe_unused]] RpHostCall *call) {
  rp_collect_for_c(cap, true);
  return true;
}

bool rp_host_collect(RpHost *host) {
  return rp_dispatch_host_call(&(RpHostCall){.host = host, .handler = collect_heap});
}

static bool read_statistic(RpCap *cap, RpHostCall *call) {
  RpStatistics statistics = rp_read_statistics(cap);
  const RpWord *counter = rp_find_statistic(&statistics, call->name);
  if (!counter)
    return rp_reject_host_call(call->host, "there is no counter called %s", call->name);
  *(uint64_t *)call->output = *counter;
  return true;
}

bool rp_host_statistic(RpHost *host, const char *name, uint64_t *count) {
  return rp_dispatch_host_call(
      &(RpHostCall){.host = host, .handler = read_statistic, .name = name, .output = count});
}

void rp_host_interrupt(RpHost *host) {
  rp_post_signal(host->runtime->cap, SIGINT);
}

// ---- Opening and closing

static const char *parse_options(RpOptions *options, const char *const *texts) {
  for (; texts && *texts; texts++) {
    const char *error_message = rp_parse_option(options, *texts);
    if (error_message)
      return error_message;
  }
  if (options->event_classes || options->profile_path)
    return "-l and --record are only for programs";
  if (options->statistics == RP_STATISTICS_SUMMARY || options->help)
    return "-s and --help are only for programs";
  return options->statistics > RP_STATISTICS_COLLECTED || options->info
             ? "-S, -t and --info are only for programs"
             : nullptr;
}

static bool root_library_values(RpCap *cap, RpHostCall *call) {
  const RpLibrary *library = call->host->library;
  rp_root_exports(cap);
  if (cap->runtime->options.capability_count > 1)
    rp_set_capability_count(cap, cap->runtime->options.capability_count);
  for (size_t i = 0; i < library->entry_count; i++)
    if (!library->entries[i].constructor)
      rp_stable_pointer_new(cap, library->entries[i].value);
  return true;
}

static RpHost *create_host(const RpLibrary *library, const RpOptions *options) {
  RpHost *host = malloc(sizeof(RpHost));
  RpRuntime *runtime = host ? rp_runtime_new(&library->program, options) : nullptr;
  if (!runtime) {
    free(host);
    return nullptr;
  }
  *host = (RpHost){.runtime = runtime, .library = library, .error.message = ""};
  rp_register_runtime(runtime);
  rp_begin_safe_call(&runtime->home_task.status);
  if (rp_dispatch_host_call(&(RpHostCall){.host = host, .handler = root_library_values}))
    return host;
  rp_host_close(host);
  return nullptr;
}

RpHost *rp_host_open(const RpLibrary *library, const char *const *options,
                     const char **error_message) {
  RpOptions parsed = rp_get_default_options();
  parsed.embedded = true;
  const char *option_error = parse_options(&parsed, options);
  RpHost *host = option_error ? nullptr : create_host(library, &parsed);
  if (host)
    rp_host_select(host);
  else if (error_message)
    *error_message = option_error ?: "out of memory";
  return host;
}

void rp_host_select(RpHost *host) {
  rp_select_runtime(host ? host->runtime : nullptr);
}

bool rp_host_close(RpHost *host) {
  if (!host)
    return true;
  RpRuntime *runtime = host->runtime;
  if (rp_find_task(runtime) || RP_LOAD_ACQUIRE(runtime->scheduler->tasks.is_home_in_use))
    return rp_reject_host_call(host, "a host cannot be closed while it is running");
  bool all_reported = !runtime->home_task.callback_exception &&
                      !RP_LOAD_RELAXED(runtime->foreign->visitor_exception);
  rp_unregister_runtime(runtime);
  runtime->foreign->is_closing = true;
  rp_runtime_free(runtime);
  free(host);
  return all_reported;
}
