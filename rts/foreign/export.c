#include "rts/foreign/export.h"

#include "rts/base/base.h"
#include "rts/foreign/entry.h"
#include "rts/foreign/selection.h"
#include "rts/thread/scheduler.h"
#include "rts/weak/stable_pointers.h"

// The linker defines these symbols if the program has at least one export.
#define SECTION_BOUND(name) __asm__(name) __attribute__((weak, visibility("hidden")))
extern const RpForeignExport *const first_export[] SECTION_BOUND("__start_rp_exports");
extern const RpForeignExport *const end_of_exports[] SECTION_BOUND("__stop_rp_exports");

void rp_root_exports(RpCap *cap) {
  cap->runtime->scheduler->has_entry_points = &first_export[0] != &end_of_exports[0];
  for (const RpForeignExport *const *entry = first_export; entry < end_of_exports; entry++)
    rp_stable_pointer_new(cap, (*entry)->function);
}

const RpForeignExport *rp_find_export(const void *address) {
  for (const RpForeignExport *const *entry = first_export; entry < end_of_exports; entry++)
    if ((*entry)->address == address)
      return *entry;
  return nullptr;
}

typedef struct Call {
  RpWord function;
  RpInvocation invocation;
} Call;

static void run_export(RpCap *cap, void *context) {
  Call *call = context;
  rp_invoke_callback(cap, call->function, &call->invocation);
}

RpWord rp_call_export(const RpForeignExport *exported, const RpWord *arguments) {

  RpRuntime *runtime = rp_find_entry_runtime();
  if (RP_UNLIKELY(!runtime))
    rp_fail_without_runtime(exported->shape.caller, "called on an OS thread that has no runtime");
  Call call = {exported->function, {&exported->shape, arguments, 0}};
  return rp_enter_from_c(runtime, run_export, &call) ? call.invocation.result : 0;
}
